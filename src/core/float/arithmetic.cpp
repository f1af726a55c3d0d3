// Float's operators, predicates and constants.
#include "core/float/arithmetic.h"

#include <cfloat>
#include <cmath>

#include "core/numeric/coercion.h"
#include "runtime/calls/builtin.h"
#include "runtime/modules/variables.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "runtime/values/integer.h"
#include "runtime/values/string.h"

namespace shinku {

FloatParts decompose_float(double number) {
  int exponent = 0;
  double fraction = std::frexp(number, &exponent);
  return {static_cast<int64_t>(std::ldexp(fraction, DBL_MANT_DIG)), exponent - DBL_MANT_DIG};
}

static Value operate(Value self, Symbol name, Value other, Value (*operation)(double, double)) {
  if (!is_plain_number(other)) return coerce_arithmetic(self, name, other);
  return operation(self.as_float(), TRY(plain_number_to_double(other)));
}

Value float_add(Value self, Value other) {
  return operate(self, "+"_sym, other, [](double left, double right) { return new_float(left + right); });
}

Value float_subtract(Value self, Value other) {
  return operate(self, "-"_sym, other, [](double left, double right) { return new_float(left - right); });
}

Value float_multiply(Value self, Value other) {
  return operate(self, "*"_sym, other, [](double left, double right) { return new_float(left * right); });
}

Value float_divide(Value self, Value other) {
  return operate(self, "/"_sym, other, [](double left, double right) { return new_float(left / right); });
}

Value float_floor_modulo(Value self, Value other) {
  return operate(self, "%"_sym, other, [](double dividend, double divisor) -> Value {
    return divisor == 0 ? Value(raise_zero_division()) : new_float(float_modulo(dividend, divisor));
  });
}

Value float_divmod(Value self, Value other) {
  return operate(self, "divmod"_sym, other, [](double dividend, double divisor) -> Value {
    if (divisor == 0) return raise_zero_division();
    double remainder = std::fmod(dividend, divisor);
    double quotient = std::isinf(dividend) ? dividend * divisor : std::round((dividend - remainder) / divisor);
    if (divisor * remainder < 0) {
      remainder += divisor;
      quotient -= 1;
    }
    return array_of(TRY(integer_from_double(quotient)), new_float(remainder));
  });
}

Value float_power(Value self, Value other) {
  if (other == Value::fixnum(2)) return new_float(self.as_float() * self.as_float());
  return operate(self, "**"_sym, other, [](double base, double exponent) {
    if (base >= 0 || std::isnan(base) || exponent == std::round(exponent)) return new_float(std::pow(base, exponent));
    return call_primitive("complex_from_half_turns"_sym, new_float(std::pow(-base, exponent)), new_float(exponent));
  });
}

static Value negate(Value self) { return new_float(-self.as_float()); }
static Value abs(Value self) { return new_float(std::fabs(self.as_float())); }
static Value next_float(Value self) { return new_float(std::nextafter(self.as_float(), HUGE_VAL)); }
static Value prev_float(Value self) { return new_float(std::nextafter(self.as_float(), -HUGE_VAL)); }
static Value to_f(Value self) { return self; }
static Value to_i(Value self) { return integer_from_double(self.as_float()); }
static Value to_s(Value self) { return float_to_string(self.as_float()); }
static Value is_nan(Value self) { return Value::boolean(std::isnan(self.as_float())); }
static Value is_finite(Value self) { return Value::boolean(std::isfinite(self.as_float())); }

static Value is_infinite(Value self) {
  return std::isinf(self.as_float()) ? Value::fixnum(self.as_float() < 0 ? -1 : 1) : Value::nil();
}

static Value is_eql(Value self, Value other) {
  return Value::boolean(other.is_float() && self.as_float() == other.as_float());
}

static Value has_sign_bit(Value number) { return Value::boolean(std::signbit(number.as_float())); }

static Value parts(Value number) {
  if (!std::isfinite(number.as_float())) return to_i(number);
  auto [mantissa, exponent] = decompose_float(number.as_float());
  return array_of(Value::fixnum(mantissa), Value::fixnum(exponent));
}

static void define_constants(Module* klass) {
  define_constant(klass, "EPSILON", new_float(DBL_EPSILON));
  define_constant(klass, "INFINITY", new_float(HUGE_VAL));
  define_constant(klass, "NAN", new_float(NAN));
  define_constant(klass, "MIN", new_float(DBL_MIN));
  define_constant(klass, "MAX", new_float(DBL_MAX));
  define_constant(klass, "RADIX", Value::fixnum(FLT_RADIX));
  define_constant(klass, "MANT_DIG", Value::fixnum(DBL_MANT_DIG));
  define_constant(klass, "DIG", Value::fixnum(DBL_DIG));
  define_constant(klass, "MIN_EXP", Value::fixnum(DBL_MIN_EXP));
  define_constant(klass, "MAX_EXP", Value::fixnum(DBL_MAX_EXP));
  define_constant(klass, "MIN_10_EXP", Value::fixnum(DBL_MIN_10_EXP));
  define_constant(klass, "MAX_10_EXP", Value::fixnum(DBL_MAX_10_EXP));
}

BUILTINS {
  Module* klass = classes.float_class;
  set_allocator(klass, nullptr);
  define_constants(klass);
  define_method(klass, "+", float_add);
  define_method(klass, "-", float_subtract);
  define_method(klass, "*", float_multiply);
  define_method(klass, "/", float_divide);
  define_method(klass, "%", float_floor_modulo);
  define_method(klass, "**", float_power, {Intrinsic::float_power});
  define_method(klass, "-@", negate, {Intrinsic::float_negate});
  define_method(klass, "divmod", float_divmod);
  define_method(klass, "abs", abs, {Intrinsic::float_abs});
  define_method(klass, "next_float", next_float);
  define_method(klass, "prev_float", prev_float);
  define_method(klass, "to_f", to_f, {Intrinsic::itself});
  define_method(klass, "to_i", to_i, {Intrinsic::float_truncate});
  define_method(klass, "to_s", to_s);
  define_method(klass, "hash", builtin_hash);
  define_method(klass, "nan?", is_nan, {Intrinsic::float_is_nan});
  define_method(klass, "finite?", is_finite);
  define_method(klass, "infinite?", is_infinite);
  define_method(klass, "eql?", is_eql);
  define_primitive("sign_bit?", has_sign_bit);
  define_primitive("float_parts", parts);
}

}  // namespace shinku
