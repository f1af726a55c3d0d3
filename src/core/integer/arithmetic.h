// Exact arithmetic beyond what runtime/values/integer.h has. All operands are Integers.
#pragma once

#include "runtime/values/integer.h"

namespace shinku {

struct Division {
  Value quotient;
  Value remainder;
};
// Rounds towards negative infinity. The divisor is not zero.
Division divide_integers(Value dividend, Value divisor);
// As in CRuby, a small divisor divides the dividend once that is a Float. A zero one gives an infinity or NaN.
double float_quotient(Value dividend, Value divisor);

Value absolute_integer(Value integer);
// The exponent is not negative. Raises if the result would be too large.
Value raise_integer_to(Value base, Value exponent);
// To the left, or to the right if count is negative.
Value shift_integer(Value integer, int64_t count);

}  // namespace shinku
