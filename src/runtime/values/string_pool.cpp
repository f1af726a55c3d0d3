// The pool of deduplicated frozen Strings. It holds them weakly, and a minor collection looks only at the new ones.
#include <tsl/robin_set.h>

#include <algorithm>
#include <mutex>
#include <vector>

#include "heap/collector.h"
#include "heap/outside.h"
#include "runtime/objects/shape.h"
#include "runtime/threads/thread_state.h"
#include "runtime/values/hash_key.h"
#include "runtime/values/string.h"

namespace shinku {
namespace {

// Packed, so that with the table's own four bytes it takes sixteen.
struct [[gnu::packed, gnu::aligned(4)]] PoolEntry {
  String* string;
  uint32_t hash;
};

// A key that finds this very String without reading it, as it may be dead.
struct Identity {
  PoolEntry entry;
};

// A key for text that is in no String yet.
struct PoolKey {
  std::string_view bytes;
  EncodingId encoding;
  uint32_t hash = static_cast<uint32_t>(hash_text(bytes));
};

struct EntryHash {
  size_t operator()(const PoolKey& key) const { return key.hash; }
  size_t operator()(const PoolEntry& entry) const { return entry.hash; }
  size_t operator()(const Identity& key) const { return key.entry.hash; }
};

struct EntryEquality {
  using is_transparent = void;

  bool operator()(const PoolEntry& left, const PoolEntry& right) const {
    return (*this)(left, PoolKey{right.string->bytes(), right.string->encoding(), right.hash});
  }
  [[gnu::always_inline]] bool operator()(const PoolEntry& entry, const PoolKey& key) const {
    return entry.hash == key.hash && entry.string->encoding() == key.encoding &&
           same_bytes(entry.string->bytes(), key.bytes);
  }
  bool operator()(const PoolEntry& entry, const Identity& key) const { return entry.string == key.entry.string; }
};

class StringPool {
 public:
  String* find(const PoolKey& text) {
    auto lock = lock_if_parallel();
    auto found = entries_.find(text);
    return found == entries_.end() ? nullptr : found->string;
  }

  // Returns the String that is in the pool afterwards.
  String* add(String* string, uint32_t hash) {
    auto lock = lock_if_parallel();
    size_t old_bucket_count = entries_.bucket_count();
    auto [entry, is_new] = entries_.insert({string, hash});
    if (is_new) recent_.push_back({string, hash});
    if (entries_.bucket_count() != old_bucket_count) heap::expect_doubling(entries_.bucket_count() * bucket_bytes);
    return entry->string;
  }

  void sweep(heap::Collection collection) {
    if (collection == heap::Collection::major) {
      for (auto entry = entries_.begin(); entry != entries_.end();) {
        entry = heap::is_live(entry->string) ? std::next(entry) : entries_.erase(entry);
      }
      recent_.clear();
    } else {
      auto is_dropped = [&](const PoolEntry& entry) {
        if (heap::is_live(entry.string))
          return collection == heap::Collection::middle && heap::is_tenured(entry.string);
        entries_.erase(Identity{entry});
        return true;
      };
      auto first = recent_.begin() + (collection == heap::Collection::minor ? middle_count_ : 0);
      recent_.erase(std::remove_if(first, recent_.end(), is_dropped), recent_.end());
    }
    middle_count_ = std::ssize(recent_);
  }

 private:
  static constexpr size_t bucket_bytes = sizeof(PoolEntry) + alignof(PoolEntry);

  std::unique_lock<std::mutex> lock_if_parallel() {
    return current.is_parallel ? std::unique_lock(mutex_) : std::unique_lock<std::mutex>();
  }

  std::mutex mutex_;
  tsl::robin_set<PoolEntry, EntryHash, EntryEquality> entries_{256};
  std::vector<PoolEntry> recent_;  // The middle generation, then the young.
  ptrdiff_t middle_count_ = 0;
};

StringPool& pool() {
  static StringPool* const instance = [] {
    heap::add_weak_sweeper([](heap::Collection collection) { pool().sweep(collection); });
    return new StringPool;
  }();
  return *instance;
}

}  // namespace

String* find_deduplicated(std::string_view bytes, EncodingId encoding) { return pool().find({bytes, encoding}); }

String* deduplicate(String* string) {
  PoolKey text{string->bytes(), string->encoding()};
  if (String* found = pool().find(text)) return found;
  if (string->shape_id != (shapes::string | 1)) {
    // Shared bytes could keep a far larger buffer alive.
    std::string_view bytes = string->bytes();
    bool is_static = !heap::contains(bytes.data());
    string = is_static ? new_borrowed_string(bytes, string->encoding()) : new_string(bytes, string->encoding());
    string->freeze();
  }

  return pool().add(string, text.hash);
}

}  // namespace shinku
