// A map from cells that does not keep them alive. Most die young, so each generation has a table of its own, which a
// collection empties at once. It has no lock.
#pragma once

#include <tsl/robin_map.h>

#include <utility>

#include "heap/collector.h"
#include "heap/outside.h"

namespace shinku {

template <class T>
class CellMap {
 public:
  // Null if it is absent. The pointer lasts until the next change.
  T* find(const Cell* cell) {
    for (Table* table : {&young_, &middle_, &old_}) {
      if (auto found = table->find(cell); found != table->end()) return &found.value();
    }
    return nullptr;
  }

  // The cell must be absent.
  T& add(const Cell* cell, T value) { return add_to(young_, cell, value); }

  template <class Visit>
  void each(Visit visit) {
    for (const Table* table : {&young_, &middle_, &old_}) {
      for (const auto& [cell, value] : *table) visit(cell, value);
    }
  }

  // For a weak sweeper. It gives the value of each dead cell to `forget`.
  template <class Forget>
  void sweep(heap::Collection kind, Forget forget) {
    auto move_survivors = [&](const Table& table) {
      for (const auto& [cell, value] : table) {
        if (heap::is_live(cell)) {
          bool is_old = kind == heap::Collection::major || (kind == heap::Collection::middle && heap::is_tenured(cell));
          add_to(is_old ? old_ : middle_, cell, value);
        } else {
          forget(value);
        }
      }
    };
    if (kind == heap::Collection::major) {
      if (middle_.size() > old_.size()) std::swap(middle_, old_);
      erase_dead(old_, forget);
    }
    if (kind != heap::Collection::minor) move_survivors(std::exchange(middle_, new_table(least_buckets)));
    move_survivors(young_);
    bool is_too_large = young_.size() < young_.bucket_count() / 8 && young_.bucket_count() > least_buckets;
    if (is_too_large) {
      young_ = new_table(young_.bucket_count() / 2);
    } else if (!young_.empty()) {
      young_.clear();
    }
  }

 private:
  // Each table has a seed of its own, or filling a small one in the order of a larger one would make long runs.
  struct CellHash {
    uint64_t seed;

    size_t operator()(const Cell* cell) const {
      auto product = static_cast<unsigned __int128>(reinterpret_cast<uintptr_t>(cell) ^ seed) * golden_ratio;
      return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
    }
  };
  using Table = tsl::robin_map<const Cell*, T, CellHash>;

  static constexpr uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  static constexpr size_t least_buckets = 16;
  static constexpr size_t bucket_bytes = sizeof(typename Table::value_type) + alignof(typename Table::value_type);

  Table new_table(size_t bucket_count) {
    Table table(bucket_count, CellHash{last_seed_ += golden_ratio});
    table.max_load_factor(0.75);  // Its buckets are large, so at the default of a half it would waste much memory.
    return table;
  }

  template <class Forget>
  static void erase_dead(Table& table, Forget forget) {
    for (auto entry = table.begin(); entry != table.end();) {
      if (heap::is_live(entry->first)) {
        ++entry;
        continue;
      }
      forget(entry->second);
      entry = table.erase(entry);
    }
    if (table.size() < table.bucket_count() / 8) table.rehash(least_buckets);
  }

  static T& add_to(Table& table, const Cell* cell, T value) {
    size_t old_bucket_count = table.bucket_count();
    T& added = table.insert({cell, value}).first.value();
    if (table.bucket_count() != old_bucket_count) heap::expect_doubling(table.bucket_count() * bucket_bytes);
    return added;
  }

  uint64_t last_seed_ = 0;
  Table young_ = new_table(least_buckets);
  Table middle_ = new_table(least_buckets);
  Table old_ = new_table(least_buckets);
};

}  // namespace shinku
