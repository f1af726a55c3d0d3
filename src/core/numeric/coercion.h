// The `coerce` protocol, by which a number meets an operand of a class that it does not know.
#pragma once

#include "runtime/value.h"

namespace shinku {

// Each coerces the operands and sends the operator. They differ in what they do when that is impossible.
Value coerce_arithmetic(Value left, Symbol name, Value right);  // Raises TypeError.
Value coerce_bitwise(Value left, Symbol name, Value right);     // Raises TypeError.
Value coerce_relation(Value left, Symbol name, Value right);    // Raises ArgumentError.
Value coerce_comparison(Value left, Value right);               // nil

[[gnu::cold]] Unwind raise_comparison_failed(Value left, Value right);
// For an operand that hands the operation straight back to the number.
[[gnu::cold]] Unwind raise_endless_operation(Value left, Symbol name, Value right);
[[gnu::cold]] Unwind raise_zero_division();
// The sign of what <=> returned for these operands. Raises for nil.
Result<int> sign_of_comparison(Value result, Value left, Value right);

// As C's int: coerce_to_int, with a RangeError beyond 32 bits.
Result<int> coerce_to_int32(Value value);

// An Integer or a Float.
inline bool is_plain_number(Value value) { return value.is_integer() || value.is_float(); }
// Of such a number. It warns if an Integer is out of range.
Result<double> plain_number_to_double(Value number);

}  // namespace shinku
