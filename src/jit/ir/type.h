// What a tagged value may be, as a set. Types hold only facts that no call can change, so a proof never expires.
#pragma once

#include <cstdint>

namespace shinku::jit {

using Type = uint16_t;

namespace types {
enum : Type {
  none = 0,
  fixnum = 1 << 0,
  flonum = 1 << 1,
  boxed_float = 1 << 2,
  symbol = 1 << 3,
  nil = 1 << 4,
  true_value = 1 << 5,
  false_value = 1 << 6,  // Also a null pointer.
  undefined = 1 << 7,
  string = 1 << 8,
  array = 1 << 9,
  object = 1 << 10,  // Any other cell.
  // Not tagged values. A node of either has no other type.
  raw_word = 1 << 11,
  raw_double = 1 << 12,

  any = raw_word - 1,
  floating = flonum | boxed_float,
  boolean = true_value | false_value,
  truthy = any & ~(nil | false_value),
  special = symbol | nil | boolean | undefined,
  cell = boxed_float | string | array | object,
};
}  // namespace types

constexpr bool is_subtype(Type type, Type of) { return (type & ~of) == 0; }
constexpr bool may_be(Type type, Type of) { return (type & of) != 0; }

// From the bits alone, so every pointer gives `cell`.
Type type_of_bits(uint64_t bits);

}  // namespace shinku::jit
