// A hash index of 32-bit ids, for entries that the caller keeps elsewhere: open addressing with linear probing.
//
// Other tables are tsl::robin_map's. That cannot serve the symbol table, which is read without a lock while one thread
// adds to it, or the profiler's tree, which a signal handler adds to: it moves entries, and allocates when it chooses.
// Here an id stays in its slot, and the caller provides the memory and keeps at least one slot empty.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace shinku {

class IdIndex {
 public:
  static constexpr uint32_t no_id = 0;

  struct Place {
    uint32_t id;  // Or no_id.
    uint32_t* slot;

    // For an empty slot. Readers that find the id also see what was written before.
    void fill(uint32_t new_id) const { __atomic_store_n(slot, new_id, __ATOMIC_RELEASE); }
  };

  // The slots must be empty, and their count a power of two.
  IdIndex(uint32_t* slots, size_t slot_count) : slots_(slots), mask_(slot_count - 1) {}

  [[nodiscard]] size_t slot_count() const { return mask_ + 1; }

  // Where the id that matches is, or else where it belongs.
  template <class Matches>
  [[nodiscard]] Place find(size_t hash, Matches matches) const {
    for (size_t index = hash & mask_;; index = (index + 1) & mask_) {
      uint32_t id = __atomic_load_n(&slots_[index], __ATOMIC_ACQUIRE);
      if (id == no_id || matches(id)) return {id, &slots_[index]};
    }
  }

  // The id must be absent.
  void add(size_t hash, uint32_t id) const {
    find(hash, [](uint32_t) { return false; }).fill(id);
  }

  // Nobody may be reading.
  void clear() const { std::fill_n(slots_, slot_count(), no_id); }

 private:
  uint32_t* slots_;
  size_t mask_;
};

}  // namespace shinku
