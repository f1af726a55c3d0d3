// The pool of deduplicated frozen Strings. It holds them weakly, and a minor collection looks only at the new ones.
#include <mutex>
#include <utility>
#include <vector>

#include "heap/collector.h"
#include "heap/outside.h"
#include "runtime/objects/shape.h"
#include "runtime/values/hash.h"
#include "runtime/values/string.h"

namespace shinku {
namespace {

struct PoolEntry {
  String* string;
  uint64_t hash;
};

// Open addressing with linear probing.
class StringPool {
 public:
  String* find(String* text, uint64_t hash) {
    std::lock_guard lock(mutex_);
    return slot_for(text, hash).string;
  }

  // Returns the String that is in the pool afterwards.
  String* add(String* string, uint64_t hash) {
    std::lock_guard lock(mutex_);
    if (count_ >= slots_.size() / 2) {
      rebuild(slots_.size() * 2, [](String*) { return true; });
      heap::expect_doubling(slots_.size() * sizeof(PoolEntry));
    }
    PoolEntry& slot = slot_for(string, hash);
    if (!slot.string) {
      slot = young_.emplace_back(PoolEntry{string, hash});
      count_++;
    }
    return slot.string;
  }

  void sweep(heap::Collection collection) {
    if (collection == heap::Collection::major) {
      rebuild(slots_.size(), [](String* string) { return heap::is_live(string); });
    } else {
      for (PoolEntry entry : young_) {
        if (!heap::is_live(entry.string)) remove(entry);
      }
    }
    young_.clear();
  }

 private:
  [[nodiscard]] size_t wrap(size_t index) const { return index & (slots_.size() - 1); }

  PoolEntry& slot_for(String* text, uint64_t hash) {
    for (size_t index = hash;; index++) {
      PoolEntry& slot = slots_[wrap(index)];
      if (!slot.string) return slot;
      if (slot.hash == hash && slot.string->encoding() == text->encoding() && slot.string->bytes() == text->bytes()) {
        return slot;
      }
    }
  }

  void place(PoolEntry entry) {
    size_t index = wrap(entry.hash);
    while (slots_[index].string) index = wrap(index + 1);
    slots_[index] = entry;
  }

  void remove(PoolEntry entry) {
    size_t index = wrap(entry.hash);
    while (slots_[index].string != entry.string) index = wrap(index + 1);
    slots_[index] = {};
    count_--;
    // The entries after it may have probed past its slot.
    while (slots_[index = wrap(index + 1)].string) place(std::exchange(slots_[index], {}));
  }

  void rebuild(size_t slot_count, bool (*keeps)(String*)) {
    count_ = 0;
    for (PoolEntry entry : std::exchange(slots_, std::vector<PoolEntry>(slot_count))) {
      if (!entry.string || !keeps(entry.string)) continue;
      place(entry);
      count_++;
    }
  }

  std::mutex mutex_;
  std::vector<PoolEntry> slots_ = std::vector<PoolEntry>(256);
  std::vector<PoolEntry> young_;
  size_t count_ = 0;
};

StringPool& pool() {
  static StringPool* const instance = [] {
    heap::add_weak_sweeper([](heap::Collection collection) { pool().sweep(collection); });
    return new StringPool;
  }();
  return *instance;
}

}  // namespace

String* deduplicate(String* string) {
  uint64_t hash = hash_bytes(string->bytes());
  if (String* found = pool().find(string, hash)) return found;
  if (string->shape_id != (shapes::string | 1)) {
    // Shared bytes could keep a far larger buffer alive.
    std::string_view bytes = string->bytes();
    bool is_static = !heap::contains(bytes.data());
    string = is_static ? new_borrowed_string(bytes, string->encoding()) : new_string(bytes, string->encoding());
    string->freeze();
  }

  return pool().add(string, hash);
}

}  // namespace shinku
