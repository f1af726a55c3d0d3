// How much room to make in a Hash that gets the elements of an Array as keys. They may all be equal, or all differ.
#pragma once

#include <algorithm>

#include "runtime/values/hash.h"

namespace shinku {

constexpr size_t most_keys_taken_on_trust = 1 << 14;

// Call it before adding each element. If most have differed so far, a full table grows by more than it would itself.
inline void reserve_for_elements(Hash* table, size_t index, size_t count) {
  constexpr size_t most_growth = 8;
  constexpr size_t most_keys = 1 << 20;  // Beyond that, only adding a key can tell whether there is memory for it.
  if (index >= most_keys_taken_on_trust && index < most_keys && table->is_full() && table->size() > index / 2)
    table->reserve(std::min({count, table->size() * most_growth, most_keys}));
}

}  // namespace shinku
