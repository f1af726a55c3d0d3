// A weak, direct-mapped cache, for lookups that one site cannot remember. Whoever finds a cell checks that it is the
// right one. It must be a global, and threads need no lock.
#pragma once

#include "heap/collector.h"

namespace shinku {

template <class T, size_t Size>
class RecentCells {
 public:
  [[nodiscard, gnu::always_inline]] T* at(size_t hash) const {
    return __atomic_load_n(&cells_[hash % Size], __ATOMIC_ACQUIRE);
  }

  // There is one cache of each type.
  T* keep(size_t hash, T* cell) {
    static RecentCells* self;
    if (!__atomic_load_n(&self, __ATOMIC_RELAXED) && !__atomic_exchange_n(&self, this, __ATOMIC_RELAXED))
      heap::add_weak_sweeper([](heap::Collection kind) { self->sweep(kind); });
    if (!cell->has_mark(Cell::unlogged_mark)) __atomic_store_n(&may_hold_young_, true, __ATOMIC_RELAXED);
    __atomic_store_n(&cells_[hash % Size], cell, __ATOMIC_RELEASE);
    return cell;
  }

 private:
  void sweep(heap::Collection kind) {
    if (kind == heap::Collection::minor && !may_hold_young_) return;
    may_hold_young_ = false;
    for (T*& cell : cells_) {
      if (cell && !heap::is_live(cell)) cell = nullptr;
    }
  }

  T* cells_[Size]{};
  bool may_hold_young_ = false;
};

}  // namespace shinku
