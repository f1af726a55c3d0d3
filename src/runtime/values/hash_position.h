// The steps of a loop over a Hash that is written in Ruby. Each takes the first entry at or after a position.
#pragma once

#include "runtime/value.h"

namespace shinku {

// These give nil at the end.
Value next_position(const Hash* hash, uint32_t position);
Value key_from(const Hash* hash, uint32_t position);
Value value_from(const Hash* hash, uint32_t position);

}  // namespace shinku
