// Float's operators, which Integer's also use for a Float operand. self is a Float.
#pragma once

#include "runtime/value.h"

namespace shinku {

Value float_add(Value self, Value other);
Value float_subtract(Value self, Value other);
Value float_multiply(Value self, Value other);
Value float_divide(Value self, Value other);
Value float_floor_modulo(Value self, Value other);
Value float_divmod(Value self, Value other);
Value float_power(Value self, Value other);

// A finite number is exactly mantissa * 2**exponent. The mantissa has 53 bits, unless it is zero.
struct FloatParts {
  int64_t mantissa;
  int exponent;
};
FloatParts decompose_float(double number);

}  // namespace shinku
