#include "runtime/values/symbol.h"

#include <xxhash.h>

#include <algorithm>
#include <atomic>
#include <bitset>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <utility>

#include "heap/hooks.h"
#include "heap/machine.h"
#include "heap/outside.h"
#include "heap/stack_probe.h"
#include "runtime/objects/buffer.h"
#include "runtime/objects/id_index.h"
#include "runtime/parallel/runtime_lock.h"
#include "runtime/values/string.h"
#include "runtime/values/symbol_entry.h"

namespace shinku {

using symbol_table::chunk_size;
using symbol_table::chunks;
using symbol_table::entry_of;
using symbol_table::index_of;
using symbol_table::Life;
using symbol_table::punctuation_names;
using SymbolEntry = symbol_table::Entry;

SymbolEntry* symbol_table::chunks[most_chunks];

namespace {

struct Table : IdIndex {
  const Table* smaller;
};
std::atomic<const Table*> table;
std::atomic<size_t> unpinned;  // In bytes.
ValueBuffer* names[symbol_table::most_chunks];

// A name of one punctuation mark has that for its id, as extensions write '+'. No other has an id this low.
constexpr uint32_t last_character_id = 127;

std::mutex adding;  // For all below.
uint32_t last_index = last_character_id;
uint32_t live_count = 0;
uint32_t first_free = 0;  // Each free entry has the next one's index for a hash.
// The hashes of those that have died. Such a symbol is dynamic ever after, so that its hash code stays the same.
constexpr size_t death_buckets = 1 << 16;
std::bitset<death_buckets> may_have_died;

size_t bytes_of(const SymbolEntry& entry) { return 2 * sizeof entry + entry.size; }

const char* keep_text(std::string_view text, bool is_pinned) {
  constexpr size_t arena_bytes = 32 << 10;
  static char* next = nullptr;
  static size_t room = 0;
  size_t bytes = text.size() + 1;
  if (is_pinned && bytes > room) next = new char[room = std::max(arena_bytes, bytes)];
  char* kept = is_pinned ? std::exchange(next, next + bytes) : new char[bytes];
  if (is_pinned) room -= bytes;
  kept[text.copy(kept, text.size())] = '\0';
  return kept;
}

void fill(const Table& filled) {
  for (uint32_t index = 1; index <= last_index; index++) {
    const SymbolEntry& entry = entry_of(index);
    if (entry.life != Life::free) filled.add(entry.hash, entry.id);
  }
}

// A reader may still be in the old table, so that stays. All the old ones together are smaller than the new one.
void grow_table() {
  const Table* old = table;
  size_t slot_count = old ? old->slot_count() * 2 : 8192;
  auto* slots = static_cast<uint32_t*>(std::calloc(slot_count, sizeof(uint32_t)));
  if (!slots) {
    // The old one can go on filling, and raising NoMemoryError or rescuing it may need a few more symbols.
    if (old && live_count + 2 < old->slot_count()) {
      if (live_count % 1024 == 0) heap::report_exhaustion();
      return;
    }
    heap::release_spare_memory();
    return grow_table();
  }
  auto* larger = new Table{{slots, slot_count}, old};
  fill(*larger);
  table = larger;
}

SymbolEntry key_for(std::string_view text, EncodingId encoding) {
  if (is_ascii(text) && is_ascii_compatible(encoding)) encoding = EncodingId::us_ascii;
  // The address is the seed: it differs from run to run, and costs no system call.
  auto hash = XXH3_64bits_withSeed(text.data(), text.size(), reinterpret_cast<uintptr_t>(&last_index));
  return {text.data(), static_cast<uint32_t>(text.size()), static_cast<uint32_t>(hash), 0, encoding};
}

IdIndex::Place find(const SymbolEntry& key) {
  const Table* now = table.load(std::memory_order_acquire);
  if (!now) return {};
  return now->find(key.hash, [&](uint32_t id) {
    const SymbolEntry& entry = entry_of(id);
    return entry.hash == key.hash && entry.encoding == key.encoding &&
           std::string_view(entry.text, entry.size) == std::string_view(key.text, key.size);
  });
}

uint32_t take_index() {
  if (first_free != 0) return std::exchange(first_free, entry_of(first_free).hash);
  uint32_t index = last_index + 1;
  SymbolEntry*& chunk = chunks[index / chunk_size];
  if (!chunk) chunk = new SymbolEntry[chunk_size];
  return index;
}

void start_table() {
  chunks[0] = new SymbolEntry[chunk_size];
  std::fill_n(chunks[0], last_character_id + 1, SymbolEntry{});  // Clearing the rest would touch every page.
  grow_table();
}

bool is_punctuation(const SymbolEntry& key) {
  return key.size == 1 && key.encoding == EncodingId::us_ascii &&
         punctuation_names.find(key.text[0]) != std::string_view::npos;
}

[[gnu::noinline]] Symbol add(SymbolEntry key, Life life) {
  probe_stack();
  std::lock_guard guard(adding);
  if (!table) start_table();
  if (live_count * size_t{2} >= table.load()->slot_count()) grow_table();
  IdIndex::Place place = find(key);
  if (place.id != IdIndex::no_id) return {place.id};
  uint32_t index = is_punctuation(key) ? key.text[0] : take_index();
  if (is_punctuation(key)) life = Life::pinned;
  bool is_dynamic = !is_punctuation(key) && (life != Life::pinned || may_have_died[key.hash % death_buckets]);
  key.text = keep_text({key.text, key.size}, life == Life::pinned);
  key.id = index | (is_dynamic ? Symbol::dynamic_bit : 0);
  key.life = life;
  entry_of(index) = key;
  live_count++;
  if (life == Life::unpinned) unpinned += bytes_of(key);
  __atomic_store_n(&last_index, std::max(last_index, index), __ATOMIC_RELEASE);
  place.fill(key.id);
  return {key.id};
}

}  // namespace

Symbol intern(std::string_view text, EncodingId encoding) {
  SymbolEntry key = key_for(text, encoding);
  Symbol known{find(key).id};
  return Value(known ? known : add(key, Life::pinned)).as_symbol();
}

Value new_symbol(std::string_view text, EncodingId encoding) {
  SymbolEntry key = key_for(text, encoding);
  if (Symbol known{find(key).id}) return known;
  symbol_table::collect_if_due();
  Symbol made = add(key, Life::unpinned);
  heap::count_external_bytes(bytes_of(key));
  return made;
}

Symbol find_symbol(std::string_view text, EncodingId encoding) { return {find(key_for(text, encoding)).id}; }

bool is_dynamic_symbol_pinned(Symbol symbol) {
  return std::atomic_ref(entry_of(symbol.id).life).load(std::memory_order_relaxed) == Life::pinned;
}

void pin_dynamic_symbol(Symbol symbol) {
  if (is_dynamic_symbol_pinned(symbol)) return;
  SymbolEntry& entry = entry_of(symbol.id);
  if (std::atomic_ref(entry.life).exchange(Life::pinned) != Life::pinned) unpinned -= bytes_of(entry);
}

bool symbol_exists(Symbol symbol) {
  uint32_t index = index_of(symbol.id);
  return index != 0 && index <= symbol_count() && entry_of(index).id == symbol.id;
}

void for_each_symbol(void (*visit)(Symbol, void* data), void* data) {
  std::lock_guard guard(adding);
  for (uint32_t index = 1; index <= last_index; index++) {
    if (Symbol symbol{entry_of(index).id}) visit(symbol, data);
  }
}

uint32_t symbol_count() { return __atomic_load_n(&last_index, __ATOMIC_ACQUIRE); }

std::string_view text_of(Symbol symbol) {
  return symbol ? std::string_view(entry_of(symbol.id).text, entry_of(symbol.id).size) : "";
}

EncodingId encoding_of(Symbol symbol) { return entry_of(symbol.id).encoding; }

uint32_t hash_of_dynamic_symbol(Symbol symbol) { return entry_of(symbol.id).hash; }

String* name_of(Symbol symbol) {
  ValueBuffer* chunk = made_once(names[index_of(symbol.id) / chunk_size], [] { return new_value_buffer(chunk_size); });
  size_t place = symbol.id % chunk_size;
  if (auto* known = std::atomic_ref(chunk->slots()[place]).load(std::memory_order_acquire).as<String>()) return known;
  String* name = new_string(text_of(symbol), encoding_of(symbol));
  name->freeze();
  name = deduplicate(name);
  RuntimeLock lock;
  chunk->store(place, name);
  return name;
}

bool has_fact(Symbol symbol, NameFact fact) {
  return (__atomic_load_n(&entry_of(symbol.id).facts, __ATOMIC_RELAXED) & static_cast<uint8_t>(fact)) != 0;
}

void add_fact(Symbol symbol, NameFact fact) {
  if (!has_fact(symbol, fact))
    __atomic_or_fetch(&entry_of(symbol.id).facts, static_cast<uint8_t>(fact), __ATOMIC_SEQ_CST);
}

size_t symbol_table::unpinned_bytes() { return unpinned; }

void symbol_table::free_unmarked() {
  std::lock_guard guard(adding);
  uint32_t count_before = live_count;
  for (uint32_t index = last_index; index > 0; index--) {
    SymbolEntry& entry = entry_of(index);
    if (entry.life == Life::unpinned) {
      may_have_died[entry.hash % death_buckets] = true;
      unpinned -= bytes_of(entry);
      delete[] entry.text;
      entry = {.hash = std::exchange(first_free, index)};
      if (ValueBuffer* chunk = names[index / chunk_size]) chunk->slots()[index % chunk_size] = Value::boolean(false);
      live_count--;
    }
    if (entry.life == Life::marked) entry.life = Life::unpinned;
  }
  if (live_count == count_before) return;
  table.load()->clear();
  fill(*table);
}

}  // namespace shinku
