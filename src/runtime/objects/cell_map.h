// A map from cells that does not keep them alive. Most die young, so new entries have a table of their own, which a
// collection empties at once. It has no lock.
#pragma once

#include <utility>
#include <vector>

#include "heap/collector.h"
#include "heap/outside.h"

namespace shinku {

template <class T>
class CellMap {
 public:
  // Null if it is absent. The pointer lasts until the next change.
  T* find(const Cell* cell) {
    T* found = young_.find(cell);
    return found ? found : old_.find(cell);
  }

  // The cell must be absent.
  T& add(const Cell* cell, T value) { return young_.add({cell, value}); }

  template <class Visit>
  void each(Visit visit) {
    for (const Table* table : {&young_, &old_}) {
      for (const Entry& entry : table->entries) {
        if (entry.cell) visit(entry.cell, entry.value);
      }
    }
  }

  // For a weak sweeper. It gives the value of each dead cell to `forget`.
  template <class Forget>
  void sweep(heap::Collection kind, Forget forget) {
    auto move_survivors = [&](const Table& table) {
      for (const Entry& entry : table.entries) {
        if (entry.cell) heap::is_live(entry.cell) ? void(old_.add(entry)) : forget(entry.value);
      }
    };
    if (kind == heap::Collection::major) move_survivors(std::exchange(old_, {}));
    move_survivors(young_);
    young_.clear();
  }

 private:
  struct Entry {
    const Cell* cell;
    T value;
  };

  // Open addressing with linear probing, at most half full.
  struct Table {
    static constexpr size_t least_size = 16;
    std::vector<Entry> entries = std::vector<Entry>(least_size);
    size_t count = 0;

    // Each size has a hash of its own, or filling a small table in the order of a larger one would make long runs.
    Entry& place_of(const Cell* cell) {
      uint64_t mixed = (reinterpret_cast<uintptr_t>(cell) ^ entries.size()) * 0x9e3779b97f4a7c15;
      for (size_t index = (mixed ^ mixed >> 32) * 0x9e3779b97f4a7c15 >> 32;; index++) {
        Entry& entry = entries[index & (entries.size() - 1)];
        if (entry.cell == cell || !entry.cell) return entry;
      }
    }

    T* find(const Cell* cell) {
      Entry& entry = place_of(cell);
      return entry.cell ? &entry.value : nullptr;
    }

    T& add(const Entry& added) {
      if (++count > entries.size() / 2) {
        for (const Entry& entry : std::exchange(entries, std::vector<Entry>(entries.size() * 2))) {
          if (entry.cell) place_of(entry.cell) = entry;
        }
        heap::expect_doubling(entries.size() * sizeof(Entry));
      }
      return (place_of(added.cell) = added).value;
    }

    void clear() {
      bool is_too_large = count < entries.size() / 8 && entries.size() > least_size;
      if (is_too_large) entries = std::vector<Entry>(entries.size() / 2);
      if (!is_too_large && count != 0) entries.assign(entries.size(), {});
      count = 0;
    }
  };

  Table young_;
  Table old_;
};

}  // namespace shinku
