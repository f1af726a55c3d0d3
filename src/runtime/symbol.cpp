#include "runtime/symbol.h"

#include <xxhash.h>

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <vector>

#include "heap/machine.h"
#include "heap/space.h"

namespace shinku {

namespace {

struct SymbolEntry {
  const char* text;
  uint32_t size;
  uint32_t hash;
  EncodingId encoding;
  uint8_t facts;
};

// Entries lie in chunks that never move, so that they can be read while the table grows.
constexpr uint32_t chunk_size = 1 << 14;
SymbolEntry* chunks[(uint64_t{1} << 32) / chunk_size];
uint32_t last_id = 0;

// Open addressing. Each bucket holds an id, or zero.
struct Table {
  uint32_t* buckets;
  size_t mask;
  const Table* smaller;
};
std::atomic<const Table*> table;
std::mutex adding;

SymbolEntry& entry_of(uint32_t id) { return chunks[id / chunk_size][id % chunk_size]; }

const char* keep_text(std::string_view text) {
  constexpr size_t arena_bytes = 32 << 10;
  static char* next = nullptr;
  static size_t room = 0;
  if (text.size() >= room) {
    room = std::max(arena_bytes, text.size() + 1);
    next = new char[room];
  }
  char* kept = next;
  kept[text.copy(kept, text.size())] = '\0';
  next += text.size() + 1;
  room -= text.size() + 1;
  return kept;
}

// A reader may still be in the old table, so that stays. All the old ones together are smaller than the new one.
void grow_table() {
  const Table* old = table;
  size_t mask = old ? old->mask * 2 + 1 : 8191;
  auto* buckets = static_cast<uint32_t*>(std::calloc(mask + 1, sizeof(uint32_t)));
  if (!buckets) {
    // The old one can go on filling, and raising NoMemoryError or rescuing it may need a few more symbols.
    if (!old || last_id + 1 >= old->mask) heap::exit_for_lack_of_memory();
    if (last_id % 1024 == 0) heap::report_exhaustion();
    return;
  }
  auto* larger = new Table{buckets, mask, old};
  for (uint32_t id = 1; id <= last_id; id++) {
    size_t index = entry_of(id).hash & mask;
    while (larger->buckets[index] != 0) index = (index + 1) & mask;
    larger->buckets[index] = id;
  }
  table = larger;
}

SymbolEntry key_for(std::string_view text, EncodingId encoding) {
  char all_bits = 0;
  for (char byte : text) all_bits = static_cast<char>(all_bits | byte);
  if ((all_bits & 0x80) == 0 && is_ascii_compatible(encoding)) encoding = EncodingId::us_ascii;
  // The address is the seed: it differs from run to run, and costs no system call.
  auto hash = XXH3_64bits_withSeed(text.data(), text.size(), reinterpret_cast<uintptr_t>(&last_id));
  return {text.data(), static_cast<uint32_t>(text.size()), static_cast<uint32_t>(hash), encoding, 0};
}

struct Found {
  uint32_t id;
  uint32_t* bucket;
};

Found find(const SymbolEntry& key) {
  const Table* now = table.load(std::memory_order_acquire);
  if (!now) return {};
  for (size_t index = key.hash & now->mask;; index = (index + 1) & now->mask) {
    Found found{__atomic_load_n(&now->buckets[index], __ATOMIC_ACQUIRE), &now->buckets[index]};
    if (found.id == 0) return found;
    const SymbolEntry& entry = entry_of(found.id);
    if (entry.hash == key.hash && entry.encoding == key.encoding &&
        std::string_view(entry.text, entry.size) == std::string_view(key.text, key.size)) {
      return found;
    }
  }
}

}  // namespace

Symbol intern(std::string_view text, EncodingId encoding) {
  SymbolEntry key = key_for(text, encoding);
  if (uint32_t known = find(key).id) return {known};
  std::lock_guard guard(adding);
  if (!table || last_id * size_t{2} >= table.load()->mask) grow_table();
  auto [id, bucket] = find(key);
  if (id != 0) return {id};
  id = last_id + 1;
  SymbolEntry*& chunk = chunks[id / chunk_size];
  if (!chunk) {
    chunk = new SymbolEntry[chunk_size];
    chunk[0] = {};  // For the id that is no symbol. Clearing the rest would touch every page.
  }
  key.text = keep_text(text);
  entry_of(id) = key;
  __atomic_store_n(&last_id, id, __ATOMIC_RELEASE);
  __atomic_store_n(bucket, id, __ATOMIC_RELEASE);
  return {id};
}

Symbol find_symbol(std::string_view text, EncodingId encoding) { return {find(key_for(text, encoding)).id}; }

std::string_view text_of(Symbol symbol) {
  return symbol ? std::string_view(entry_of(symbol.id).text, entry_of(symbol.id).size) : "";
}

EncodingId encoding_of(Symbol symbol) { return entry_of(symbol.id).encoding; }

uint32_t symbol_count() { return last_id; }

bool has_fact(Symbol symbol, NameFact fact) {
  return (__atomic_load_n(&entry_of(symbol.id).facts, __ATOMIC_RELAXED) & static_cast<uint8_t>(fact)) != 0;
}

void add_fact(Symbol symbol, NameFact fact) {
  if (!has_fact(symbol, fact))
    __atomic_or_fetch(&entry_of(symbol.id).facts, static_cast<uint8_t>(fact), __ATOMIC_SEQ_CST);
}

}  // namespace shinku
