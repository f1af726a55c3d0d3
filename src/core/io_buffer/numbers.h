// The kinds of number that an IO::Buffer holds, such as :U32 and :f64.
#pragma once

#include <array>

#include "runtime/value.h"

namespace shinku {

struct alignas(4) NumberType {
  using Bytes = std::array<char, 16>;

  char letter;  // u for unsigned, s for signed, or f for floating point.
  uint8_t size;
  bool is_big_endian;

  static Result<NumberType> named(Value name);

  [[nodiscard]] Value decode(const char* bytes) const;
  // It takes a Float or an Integer, whichever suits the type.
  [[nodiscard]] Bytes encode(Value number) const;
};

}  // namespace shinku
