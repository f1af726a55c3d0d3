// The hash codes that need no dispatch, inline for the table in hash.cpp.
#pragma once

#include "runtime/shape.h"
#include "runtime/string.h"

namespace shinku {

extern const uint64_t hash_seed;

[[gnu::always_inline]] inline uint64_t fold_multiply(uint64_t left, uint64_t right) {
  auto product = static_cast<unsigned __int128>(left) * right;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

// Cells never move, so an address serves as an identity.
[[gnu::always_inline]] inline uint64_t hash_identity(Value value) {
  return fold_multiply(value.bits() ^ hash_seed, 0xa0761d6478bd642f);
}

uint64_t hash_string(String* string);

// A direct instance of String, whose `hash` and `eql?` a table never calls.
[[gnu::always_inline]] inline bool is_plain_string(Value value) {
  return value.is_cell() && (value.as_cell()->shape_id & ~1U) == shapes::string;
}

}  // namespace shinku
