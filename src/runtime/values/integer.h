// Integers of any size. One that fits a fixnum is always a fixnum.
#pragma once

#include <optional>

#include "runtime/value.h"

namespace shinku {

// Immutable and frozen. The limbs of its magnitude follow it, least significant first.
struct Bignum : CellOf<CellType::bignum, Basic> {
  uint32_t limb_count;
  bool negative;

  uint64_t* limbs() { return reinterpret_cast<uint64_t*>(this + 1); }
};

Value new_wide_integer(__int128 number);
[[gnu::always_inline]] inline Value new_integer(int64_t number) {
  return fits_fixnum(number) ? Value::fixnum(number) : new_wide_integer(number);
}
// An optional "-", then only digits of the base.
Value integer_from_digits(std::string_view digits, int base);
// Truncates. Raises FloatDomainError unless it is finite.
Value integer_from_double(double number);

// These take Integers only.
std::optional<int64_t> integer_to_int64(Value integer);
uint64_t integer_low_bits(Value integer);  // In two's complement.
double integer_to_double(Value integer);
void initialize_integers();
String* integer_to_string(Value integer, int base = 10);
bool is_negative_integer(Value integer);
int compare_integers(Value left, Value right);
Value negate_integer(Value integer);
Value add_integers(Value left, Value right);
Value subtract_integers(Value left, Value right);
Value multiply_integers(Value left, Value right);

// Ruby rounds division towards negative infinity. The divisor is not zero.
constexpr int64_t floor_divide(int64_t dividend, int64_t divisor) {
  return dividend / divisor - (dividend % divisor != 0 && (dividend ^ divisor) < 0);
}
constexpr int64_t floor_modulo(int64_t dividend, int64_t divisor) {
  int64_t remainder = dividend % divisor;
  return remainder != 0 && (remainder ^ divisor) < 0 ? remainder + divisor : remainder;
}
double float_modulo(double dividend, double divisor);
// As Float#to_s.
String* float_to_string(double number);

}  // namespace shinku
