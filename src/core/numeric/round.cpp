// floor, ceil, truncate and round, for Integer, Float and Rational.
#include <cfloat>
#include <cmath>

#include "core/encoding/encoding.h"
#include "core/float/arithmetic.h"
#include "core/integer/arithmetic.h"
#include "core/numeric/coercion.h"
#include "runtime/calls/builtin.h"
#include "runtime/values/bignum.h"
#include "runtime/values/string.h"
#include "text/ascii.h"

namespace shinku {

namespace {

enum class Rounding : uint8_t { floor, ceil, truncate, half_up, half_even, half_down };

}  // namespace

constexpr Value zero = Value::fixnum(0);
constexpr Value one = Value::fixnum(1);

static Result<Rounding> rounding_for_half(Keywords keywords) {
  if (!keywords.pointer) return Rounding::half_up;
  Value half = Value::undefined();
  TRY(take_keywords(keywords, {"half"_sym}, &half));
  if (half.is_undefined() || half.is_nil()) return Rounding::half_up;
  String* string = half.is_symbol() ? new_string(text_of(half.peek_symbol())) : TRY(try_coerce_to_string(half));
  if (string) TRY(check_ascii_compatible(string->encoding()));
  std::string_view name = string ? string->bytes() : "";
  if (ascii::equal_ignoring_case(name, "up")) return Rounding::half_up;
  if (ascii::equal_ignoring_case(name, "even")) return Rounding::half_even;
  if (ascii::equal_ignoring_case(name, "down")) return Rounding::half_down;
  return raise(classes.argument_error, "invalid rounding mode: ", string ? string : TRY(inspect(half)));
}

// The divisor is positive.
static Value round_quotient(Value dividend, Value divisor, Rounding rounding) {
  auto [below, remainder] = divide_integers(dividend, divisor);
  if (remainder == zero) return below;
  bool negative = is_negative_integer(dividend);
  int beyond_half = compare_integers(add_integers(remainder, remainder), divisor);
  bool up = false;
  switch (rounding) {
    case Rounding::floor: break;
    case Rounding::ceil: up = true; break;
    case Rounding::truncate: up = negative; break;
    case Rounding::half_up: up = beyond_half == 0 ? !negative : beyond_half > 0; break;
    case Rounding::half_down: up = beyond_half == 0 ? negative : beyond_half > 0; break;
    case Rounding::half_even: up = beyond_half == 0 ? integer_low_bits(below) % 2 == 1 : beyond_half > 0; break;
  }
  return up ? add_integers(below, one) : below;
}

static Value power_of_ten(int64_t exponent) { return raise_integer_to(Value::fixnum(10), new_integer(exponent)); }

// To a multiple of 10**places.
static Value round_ratio_to_places(Value numerator, Value denominator, int64_t places, Rounding rounding) {
  bool away_from_zero = rounding == (is_negative_integer(numerator) ? Rounding::floor : Rounding::ceil);
  bool vanishes = places > static_cast<int64_t>(IntegerView(numerator).bit_count() / 3 + 1);
  if (numerator == zero || (vanishes && !away_from_zero)) return zero;
  Value unit = TRY(power_of_ten(places));
  return multiply_integers(round_quotient(numerator, TRY(multiply_integers(denominator, unit)), rounding), unit);
}

static Value round_integer(Value self, int64_t digits, Rounding rounding) {
  return digits >= 0 ? self : round_ratio_to_places(self, one, -digits, rounding);
}

static double round_to_whole(double number, Rounding rounding) {
  switch (rounding) {
    case Rounding::floor: return std::floor(number);
    case Rounding::ceil: return std::ceil(number);
    case Rounding::truncate: return std::trunc(number);
    case Rounding::half_up: return std::round(number);
    case Rounding::half_even: return std::nearbyint(number);
    case Rounding::half_down: break;
  }
  return std::fabs(number - std::trunc(number)) == 0.5 ? std::trunc(number) : std::round(number);
}

// A Float counts as the decimal that reads back as it, so 5.015 is a tie although its binary value is a little less.
// As in CRuby, ceil makes no such allowance: 1.1.ceil(2) is 1.11.
static double round_scaled(double number, double scale, Rounding rounding) {
  if (rounding == Rounding::ceil) return std::ceil(number * scale) / scale;
  if (rounding == Rounding::floor) {
    double below = std::floor(number * scale);
    return (below + 1) / scale > number ? below / scale : (below + 1) / scale;
  }
  double magnitude = std::fabs(number);
  double whole = std::round(magnitude * scale);
  if (rounding == Rounding::half_up) {
    if ((whole + 0.5) / scale <= magnitude) whole += 1;
  } else if (rounding == Rounding::half_down) {
    if ((whole - 0.5) / scale >= magnitude) whole -= 1;
    if (whole == 0 && std::round(magnitude * scale) != 0) return 0;
  } else {
    // CRuby scales the fraction by itself, so one that then lies above the half is no tie.
    double units = 0;
    double fraction = std::modf(magnitude, &units) * scale;
    double below = std::floor(fraction);
    whole = units * scale + below;
    bool is_tie = fraction - below == 0.5 || (whole + 0.5) / scale <= magnitude;
    whole = units * scale + (below + (fraction - below > 0.5 ? 1 : is_tie ? std::fmod(whole, 2) : 0));
  }
  return std::copysign(whole / scale, number);
}

static Value round_exactly(double number, int64_t digits, Rounding rounding) {
  auto [mantissa, exponent] = decompose_float(number);
  Value scale = TRY(power_of_ten(digits));
  Value scaled = TRY(multiply_integers(Value::fixnum(mantissa), scale));
  return new_float(float_quotient(round_quotient(scaled, TRY(shift_integer(one, -exponent)), rounding), scale));
}

static Value round_float(Value self, int64_t digits, Rounding rounding) {
  double number = self.as_float();
  if (digits == 0) return integer_from_double(round_to_whole(number, rounding));
  bool to_nearest = rounding >= Rounding::half_up;
  if (digits < 0) {
    Value whole = TRY(round_float(self, 0, to_nearest ? Rounding::truncate : rounding));
    return round_integer(whole, digits, rounding);
  }
  if (number == 0 || !std::isfinite(number)) return self;
  if (rounding == Rounding::truncate) rounding = number < 0 ? Rounding::ceil : Rounding::floor;
  // The decimal exponent lies between a quarter and a third of the binary one.
  int exponent = std::ilogb(number) + 1;
  if (digits >= DBL_DIG + 2 - (exponent > 0 ? exponent / 4 : exponent / 3 - 1)) return self;
  bool vanishes = digits < -(exponent > 0 ? exponent / 3 + 1 : exponent / 4);
  if (vanishes && rounding != (number < 0 ? Rounding::floor : Rounding::ceil)) return new_float(0.0);
  if (digits >= DBL_DIG) return round_exactly(number, digits, rounding);
  return new_float(round_scaled(number, std::pow(10.0, static_cast<double>(digits)), rounding));
}

static Value round_rational(Value self, Optional<Value> digits, Rounding rounding) {
  Value numerator = get_ivar(self, "numerator"_sym);
  Value denominator = get_ivar(self, "denominator"_sym);
  if (numerator.is_undefined()) return raise(classes.type_error, "uninitialized Rational");
  if (!digits) return round_quotient(numerator, denominator, rounding);
  if (!digits->is_integer()) return raise(classes.type_error, "not an integer");
  int64_t count = TRY(coerce_to_int(*digits));
  if (count <= 0) return round_ratio_to_places(numerator, denominator, -std::max(count, fixnum_min), rounding);
  Value scale = TRY(power_of_ten(count));
  return call_primitive("rational"_sym, round_quotient(TRY(multiply_integers(numerator, scale)), denominator, rounding),
                        scale);
}

static Value round_number(Value self, Optional<Value> digits, Rounding rounding) {
  if (!is_plain_number(self)) return round_rational(self, digits, rounding);
  int count = digits ? TRY(coerce_to_int32(*digits)) : 0;
  return self.is_float() ? round_float(self, count, rounding) : round_integer(self, count, rounding);
}

static Value floor(Value self, Optional<Value> digits) { return round_number(self, digits, Rounding::floor); }
static Value ceil(Value self, Optional<Value> digits) { return round_number(self, digits, Rounding::ceil); }
static Value truncate(Value self, Optional<Value> digits) { return round_number(self, digits, Rounding::truncate); }
static Value round(Value self, Optional<Value> digits, Keywords keywords) {
  return round_number(self, digits, TRY(rounding_for_half(keywords)));
}

BUILTINS {
  for (Module* klass : {classes.integer, classes.float_class, classes.rational}) {
    auto traits = [klass](Intrinsic of_float) {
      return BuiltinTraits{klass == classes.integer       ? Intrinsic::itself
                           : klass == classes.float_class ? of_float
                                                          : Intrinsic::none};
    };
    define_method(klass, "floor", floor, traits(Intrinsic::float_floor));
    define_method(klass, "ceil", ceil, traits(Intrinsic::float_ceil));
    define_method(klass, "truncate", truncate, traits(Intrinsic::float_truncate));
    define_method(klass, "round", round, traits(Intrinsic::none));
  }
}

}  // namespace shinku
