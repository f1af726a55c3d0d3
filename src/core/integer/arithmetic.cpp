// Integer's arithmetic operators and number theory.
#include "core/integer/arithmetic.h"

#include <cmath>
#include <numeric>

#include "core/float/arithmetic.h"
#include "core/numeric/coercion.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/values/array.h"
#include "runtime/values/bignum.h"

namespace shinku {

constexpr Value zero = Value::fixnum(0);

Division divide_integers(Value dividend, Value divisor) {
  if (dividend.is_fixnum() && divisor.is_fixnum()) {
    return {new_integer(floor_divide(dividend.as_fixnum(), divisor.as_fixnum())),
            Value::fixnum(floor_modulo(dividend.as_fixnum(), divisor.as_fixnum()))};
  }
  IntegerView top(dividend);
  IntegerView bottom(divisor);
  bool opposite_signs = top.is_negative() != bottom.is_negative();
  Division result{zero, dividend};
  if (top.limb_count() >= bottom.limb_count()) {
    Bignum* quotient = allocate_bignum(top.limb_count() - bottom.limb_count() + 1);
    Bignum* remainder = allocate_bignum(bottom.limb_count());
    mpn_tdiv_qr(quotient->limbs(), remainder->limbs(), 0, top.limbs(), top.limb_count(), bottom.limbs(),
                bottom.limb_count());
    result = {finish_bignum(quotient, opposite_signs), finish_bignum(remainder, top.is_negative())};
  }
  if (!opposite_signs || result.remainder == zero) return result;
  return {subtract_integers(result.quotient, Value::fixnum(1)), add_integers(result.remainder, divisor)};
}

// The nearest Float.
static double ratio_to_double(Value dividend, Value divisor) {
  IntegerView top(dividend);
  IntegerView bottom(divisor);
  if ((top.bit_count() <= 53 && bottom.bit_count() <= 53) || divisor == zero) {
    return integer_to_double(dividend) / integer_to_double(divisor);
  }
  // Scale the quotient to more bits than a Float keeps.
  auto shift = static_cast<int64_t>(64 + bottom.bit_count() - top.bit_count());
  ScratchInteger scaled;
  ScratchInteger quotient;
  ScratchInteger remainder;
  mpz_mul_2exp(scaled, shift > 0 ? top : bottom, std::abs(shift));
  if (shift > 0) {
    mpz_tdiv_qr(quotient, remainder, scaled, bottom);
  } else {
    mpz_tdiv_qr(quotient, remainder, top, scaled);
  }
  double magnitude = round_to_double(mpz_limbs_read(quotient), mpz_size(quotient), -shift, mpz_sgn(remainder) != 0);
  return top.is_negative() == bottom.is_negative() ? magnitude : -magnitude;
}

double float_quotient(Value dividend, Value divisor) {
  if (divisor == zero || (IntegerView(dividend).bit_count() <= 53 && IntegerView(divisor).bit_count() <= 53))
    return ratio_to_double(dividend, divisor);
  ScratchInteger common;
  mpz_gcd(common, IntegerView(dividend), IntegerView(divisor));
  Value factor = common.value();
  dividend = divide_integers(dividend, factor).quotient;
  divisor = divide_integers(divisor, factor).quotient;
  double rounded = integer_to_double(dividend);
  bool rounds_first = divisor.is_fixnum() && std::isfinite(rounded) &&
                      (!dividend.is_fixnum() || IntegerView(divisor).bit_count() <= 53);
  return rounds_first ? rounded / integer_to_double(divisor) : ratio_to_double(dividend, divisor);
}

Value absolute_integer(Value integer) { return is_negative_integer(integer) ? negate_integer(integer) : integer; }

static std::optional<int64_t> small_power(int64_t base, int64_t exponent) {
  int64_t result = 1;
  while (true) {
    if (exponent % 2 == 1 && __builtin_mul_overflow(result, base, &result)) return std::nullopt;
    exponent /= 2;
    if (exponent == 0) return result;
    if (__builtin_mul_overflow(base, base, &base)) return std::nullopt;
  }
}

Value raise_integer_to(Value base, Value exponent) {
  if (base.is_fixnum() && exponent.is_fixnum()) {
    if (auto result = small_power(base.as_fixnum(), exponent.as_fixnum())) return new_integer(*result);
  }
  IntegerView view(base);
  if (view.bit_count() <= 1) return integer_low_bits(exponent) % 2 == 1 ? base : absolute_integer(base);
  constexpr int64_t most_bits = int64_t{1} << 34;
  if (!exponent.is_fixnum() || exponent.as_fixnum() > most_bits / static_cast<int64_t>(view.bit_count())) {
    return raise(classes.argument_error, "exponent is too large");
  }
  TRY(check_working_space(view.bit_count() * exponent.as_fixnum(), 6));
  ScratchInteger result;
  mpz_pow_ui(result, view, exponent.as_fixnum());
  return result.value();
}

// A Float operand makes it that Float method's job.
static Value with_other_operand(Value self, Symbol name, Value other, Value (*float_method)(Value, Value)) {
  if (other.is_float()) return float_method(new_float(TRY(plain_number_to_double(self))), other);
  return coerce_arithmetic(self, name, other);
}

static Value add(Value self, Value other) {
  return other.is_integer() ? add_integers(self, other) : with_other_operand(self, "+"_sym, other, float_add);
}

static Value subtract(Value self, Value other) {
  return other.is_integer() ? subtract_integers(self, other) : with_other_operand(self, "-"_sym, other, float_subtract);
}

static Value multiply(Value self, Value other) {
  if (other.is_integer()) return multiply_integers(self, other);
  if (!other.is_float() && is_kind_of(other, classes.complex)) return call(other, "*"_sym, self);
  return with_other_operand(self, "*"_sym, other, float_multiply);
}

static Result<Division> checked_division(Value self, Value other) {
  TRY(check_working_space(self, other));
  return other == zero ? Result<Division>(raise_zero_division()) : divide_integers(self, other);
}

static Value divide(Value self, Value other) {
  if (!other.is_integer()) return with_other_operand(self, "/"_sym, other, float_divide);
  return TRY(checked_division(self, other)).quotient;
}

static Value div(Value self, Value other) {
  if (other.is_integer()) return divide(self, other);
  if (!other.is_float()) return coerce_arithmetic(self, "div"_sym, other);
  if (other.as_float() == 0) return raise_zero_division();
  return integer_from_double(std::floor(integer_to_double(self) / other.as_float()));
}

static Value modulo(Value self, Value other) {
  if (!other.is_integer()) return with_other_operand(self, "%"_sym, other, float_floor_modulo);
  if (self.has_type(CellType::bignum) && other.is_fixnum() && other.as_fixnum() > 0) {
    return Value::fixnum(static_cast<int64_t>(mpz_fdiv_ui(IntegerView(self), other.as_fixnum())));
  }
  return TRY(checked_division(self, other)).remainder;
}

static Value divmod(Value self, Value other) {
  if (!other.is_integer()) return with_other_operand(self, "divmod"_sym, other, float_divmod);
  auto [quotient, remainder] = TRY(checked_division(self, other));
  return array_of(quotient, remainder);
}

static Value remainder(Value self, Value other) {
  if (!other.is_integer()) return call_primitive("numeric_remainder"_sym, self, other);
  Value magnitude = TRY(modulo(absolute_integer(self), absolute_integer(other)));
  return is_negative_integer(self) ? negate_integer(magnitude) : magnitude;
}

static Value fdiv(Value self, Value other) {
  TRY(check_working_space(self, other.is_integer() ? other : zero));
  if (other.is_integer()) return new_float(float_quotient(self, other));
  if (!other.is_float()) return new_float(TRY(coerce_to_float(TRY(coerce_arithmetic(self, "fdiv"_sym, other)))));
  double dividend = integer_to_double(self);
  double divisor = other.as_float();
  if (std::isfinite(dividend) || std::isnan(divisor)) return new_float(dividend / divisor);
  if (std::isinf(divisor)) return new_float(0.0 / divisor);
  auto [mantissa, exponent] = decompose_float(divisor);
  return new_float(ratio_to_double(TRY(shift_integer(self, -exponent)), Value::fixnum(mantissa)));
}

static Value power(Value self, Value other) {
  if (!other.is_integer()) return with_other_operand(self, "**"_sym, other, float_power);
  if (!is_negative_integer(other)) return raise_integer_to(self, other);
  Value reciprocal = TRY(raise_integer_to(self, negate_integer(other)));
  if (self == Value::fixnum(1) || self == Value::fixnum(-1)) return reciprocal;
  return call_primitive("rational"_sym, Value::fixnum(1), reciprocal);
}

static int64_t small_modular_power(uint64_t base, uint64_t exponent, uint64_t modulus) {
  auto multiply = [modulus](uint64_t left, uint64_t right) -> uint64_t { return __uint128_t{left} * right % modulus; };
  uint64_t result = 1 % modulus;
  for (; exponent > 0; exponent >>= 1, base = multiply(base, base)) {
    if (exponent & 1) result = multiply(result, base);
  }
  return static_cast<int64_t>(result);
}

static Value pow(Value self, Value exponent, Optional<Value> modulus) {
  if (!modulus) return power(self, exponent);
  if (!exponent.is_integer()) {
    return raise(classes.type_error, "Integer#pow() 2nd argument not allowed unless a 1st argument is integer");
  }
  if (is_negative_integer(exponent)) {
    return raise(classes.range_error, "Integer#pow() 1st argument cannot be negative when 2nd argument specified");
  }
  if (!modulus->is_integer()) {
    return raise(classes.type_error, "Integer#pow() 2nd argument not allowed unless all arguments are integers");
  }
  if (*modulus == zero) return raise_zero_division();
  if (exponent.is_fixnum() && modulus->is_fixnum() && modulus->as_fixnum() > 0) {
    Value base = divide_integers(self, *modulus).remainder;
    return Value::fixnum(small_modular_power(base.as_fixnum(), exponent.as_fixnum(), modulus->as_fixnum()));
  }
  // It keeps a table of powers, whose size follows that of the exponent.
  constexpr size_t most_powers = 512;
  TRY(check_working_space(self, exponent));
  TRY(check_working_space(*modulus, zero, 16 + std::min(IntegerView(exponent).bit_count() / 8, most_powers)));
  ScratchInteger result;
  mpz_powm(result, IntegerView(self), IntegerView(exponent), IntegerView(*modulus));
  return divide_integers(result.value(), *modulus).remainder;
}

// std::gcd takes a step for each bit by which the two differ in size, and mispredicts a branch at each.
static uint64_t gcd_of_words(uint64_t larger, uint64_t smaller) {
  if (larger < smaller) std::swap(larger, smaller);
  if (smaller == 0) return larger;
  uint64_t rest = larger % smaller;
  if (rest == 0) return smaller;
  int twos = std::countr_zero(rest | smaller);
  smaller >>= std::countr_zero(smaller);
  while (rest != 0) {
    rest >>= std::countr_zero(rest);
    auto difference = static_cast<int64_t>(rest - smaller);
    smaller = std::min(smaller, rest);
    rest = std::abs(difference);
  }
  return smaller << twos;
}

static Value gcd(Value self, Value other) {
  if (!self.is_integer() || !other.is_integer()) return raise(classes.type_error, "not an integer");
  if (self.is_fixnum() && other.is_fixnum())
    return new_integer(int64_t(gcd_of_words(std::abs(self.as_fixnum()), std::abs(other.as_fixnum()))));
  TRY(check_working_space(self, other));
  ScratchInteger result;
  mpz_gcd(result, IntegerView(self), IntegerView(other));
  return result.value();
}

static Value lcm(Value self, Value other) {
  Value divisor = TRY(gcd(self, other));
  if (divisor == zero) return zero;
  return multiply_integers(absolute_integer(divide_integers(self, divisor).quotient), absolute_integer(other));
}

static Value gcdlcm(Value self, Value other) { return array_of(TRY(gcd(self, other)), TRY(lcm(self, other))); }

static Value square_root(Value /*self*/, Value argument) {
  Value integer = TRY(coerce_to_integer(argument));
  if (is_negative_integer(integer)) {
    return raise(classes.domain_error, "Numerical argument is out of domain - \"isqrt\"");
  }
  if (integer == zero) return zero;
  TRY(check_working_space(integer));
  IntegerView view(integer);
  Bignum* root = allocate_bignum((view.limb_count() + 1) / 2);
  mpn_sqrtrem(root->limbs(), nullptr, view.limbs(), view.limb_count());
  return finish_bignum(root, false);
}

BUILTINS {
  Module* integer = classes.integer;
  define_method(integer, "+", add);
  define_method(integer, "-", subtract);
  define_method(integer, "*", multiply);
  define_method(integer, "/", divide);
  define_method(integer, "%", modulo, {Intrinsic::fixnum_modulo});
  define_method(integer, "**", power, {Intrinsic::fixnum_power});
  define_method(integer, "-@", negate_integer, {Intrinsic::fixnum_negate});
  define_method(integer, "abs", absolute_integer, {Intrinsic::fixnum_abs});
  define_method(integer, "div", div, {Intrinsic::fixnum_divide});
  define_method(integer, "divmod", divmod);
  define_method(integer, "remainder", remainder);
  define_method(integer, "fdiv", fdiv);
  define_method(integer, "pow", pow);
  define_method(integer, "gcd", gcd);
  define_method(integer, "lcm", lcm);
  define_method(integer, "gcdlcm", gcdlcm);
  define_singleton_method(integer, "sqrt", square_root);
  define_primitive("gcd", gcd);
}

}  // namespace shinku
