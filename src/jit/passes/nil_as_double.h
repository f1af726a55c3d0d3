// What a double holds for nil, where only exits read it.
#pragma once

#include <cstdint>

namespace shinku::jit {

constexpr uint64_t nil_as_double = 0x7ff4'6e69'6c00'0004;  // A signalling NaN, which no arithmetic gives.

}  // namespace shinku::jit
