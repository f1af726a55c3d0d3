// The type of a node. Types hold only facts that no call can change, so a proof never expires.
#pragma once

#include "runtime/values/types.h"

namespace shinku::jit {

using Type = TypeSet;

namespace types {
using namespace ::shinku::types;
// Not tagged values. A node of either has no other type.
constexpr Type raw_word = any + 1;
constexpr Type raw_double = 2 * raw_word;
}  // namespace types

constexpr bool is_subtype(Type type, Type of) { return (type & ~of) == 0; }
constexpr bool may_be(Type type, Type of) { return (type & of) != 0; }

// From the bits alone, so every pointer gives `cell`.
Type type_of_bits(uint64_t bits);

}  // namespace shinku::jit
