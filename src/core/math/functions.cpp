// The Math module.
#include <cfloat>
#include <cmath>
#include <numbers>

#include "core/integer/arithmetic.h"
#include "core/numeric/coercion.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/modules/variables.h"
#include "runtime/values/array.h"
#include "runtime/values/bignum.h"

namespace shinku {

static Unwind raise_out_of_domain(std::string_view name) {
  return raise(classes.domain_error, "Numerical argument is out of domain - ", name);
}

template <double (*Function)(double)>
static Value total(Value /*self*/, ToFloat number) {
  return new_float(Function(number));
}

static Value partial(std::string_view name, double (*function)(double), double number, double least,
                     double most = HUGE_VAL) {
  return number < least || number > most ? Value(raise_out_of_domain(name)) : new_float(function(number));
}

static Value acos(Value /*self*/, ToFloat number) { return partial("acos", std::acos, number, -1, 1); }
static Value asin(Value /*self*/, ToFloat number) { return partial("asin", std::asin, number, -1, 1); }
static Value atanh(Value /*self*/, ToFloat number) { return partial("atanh", std::atanh, number, -1, 1); }
static Value acosh(Value /*self*/, ToFloat number) { return partial("acosh", std::acosh, number, 1); }
static Value log1p(Value /*self*/, ToFloat number) { return partial("log1p", std::log1p, number, -1); }
// Adding zero turns -0.0 into 0.0.
static Value sqrt(Value /*self*/, Value number) {
  if (!is_plain_number(number) && is_kind_of(number, classes.complex))
    return call_primitive("complex_square_root"_sym, number);
  return partial("sqrt", std::sqrt, TRY(coerce_to_float(number)) + 0.0, 0);
}

static Value atan2(Value /*self*/, ToFloat y, ToFloat x) { return new_float(std::atan2(y.value, x.value)); }
// It is the same function, but the name `hypot` would need glibc 2.35.
static Value hypot(Value /*self*/, ToFloat x, ToFloat y) { return new_float(hypotf64(x.value, y.value)); }

// One step of Newton's method makes the C library's root exact for perfect cubes.
static double refined_cube_root(double number) {
  double root = std::cbrt(number);
  return std::isfinite(root) && root != 0 ? (2 * root + number / root / root) / 3 : root;
}

// An Integer too large for a Float is scaled down first.
static Result<double> logarithm(std::string_view name, double (*function)(double), Value argument) {
  int64_t shift = 0;
  if (argument.is<Bignum>() && IntegerView(argument).bit_count() >= DBL_MAX_EXP) {
    shift = static_cast<int64_t>(IntegerView(argument).bit_count()) - DBL_MANT_DIG;
    argument = TRY(shift_integer(argument, -shift));
  }
  double number = TRY(coerce_to_float(argument));
  if (number < 0) return raise_out_of_domain(name);
  return shift == 0 ? function(number) : function(number) + static_cast<double>(shift) * function(2);
}

static Value log(Value /*self*/, Value number, Optional<Value> base) {
  if (!base) return new_float(TRY(logarithm("log", std::log, number)));
  // Base 2 makes more powers come out whole, such as 125 in base 5.
  double result = TRY(logarithm("log", std::log2, number));
  double unit = TRY(logarithm("log", std::log2, *base));
  if (result == -HUGE_VAL) return new_float(unit == -HUGE_VAL ? NAN : -HUGE_VAL);
  return new_float(unit == -HUGE_VAL ? -0.0 : unit == 0 ? NAN : result / unit);
}
static Value log2(Value /*self*/, Value number) { return new_float(TRY(logarithm("log2", std::log2, number))); }
static Value log10(Value /*self*/, Value number) { return new_float(TRY(logarithm("log10", std::log10, number))); }

static Value frexp(Value /*self*/, ToFloat number) {
  int exponent = 0;
  double fraction = std::frexp(number.value, &exponent);
  return array_of(new_float(fraction), Value::fixnum(exponent));
}

static Value ldexp(Value /*self*/, Value fraction, Value exponent) {
  double number = TRY(coerce_to_float(fraction));
  return new_float(std::ldexp(number, TRY(coerce_to_int32(exponent))));
}

static Value gamma(Value /*self*/, ToFloat number) {
  constexpr int last_exact_factorial = 22;
  bool whole = number == std::floor(number.value);
  if (whole && number < 0) return raise_out_of_domain("gamma");
  if (!whole || number < 1 || number > last_exact_factorial + 1) return new_float(std::tgamma(number.value));
  double factorial = 1;
  for (int factor = 2; factor < number; factor++) factorial *= factor;
  return new_float(factorial);
}

static Value lgamma(Value /*self*/, ToFloat number) {
  if (number == -HUGE_VAL) return raise_out_of_domain("lgamma");
  int sign = 1;
  double result = lgamma_r(number, &sign);
  return array_of(new_float(result), Value::fixnum(sign));
}

template <double (*Function)(double)>
static void define_total(std::string_view name) {
  define_module_function(classes.math, name, total<Function>, {.leaf = computes(Function), .result = types::floating});
}

BUILTINS {
  Module* math = classes.math;
  define_constant(math, "PI", new_float(std::numbers::pi));
  define_constant(math, "E", new_float(std::numbers::e));
  define_total<std::sin>("sin");
  define_total<std::cos>("cos");
  define_total<std::tan>("tan");
  define_total<std::atan>("atan");
  define_total<std::sinh>("sinh");
  define_total<std::cosh>("cosh");
  define_total<std::tanh>("tanh");
  define_total<std::asinh>("asinh");
  define_total<std::exp>("exp");
  define_total<std::expm1>("expm1");
  define_total<std::erf>("erf");
  define_total<std::erfc>("erfc");
  define_total<refined_cube_root>("cbrt");
  define_module_function(math, "acos", acos);
  define_module_function(math, "asin", asin);
  define_module_function(math, "atanh", atanh);
  define_module_function(math, "acosh", acosh);
  define_module_function(math, "sqrt", sqrt, {Intrinsic::square_root});
  define_module_function(math, "atan2", atan2);
  define_module_function(math, "hypot", hypot);
  define_module_function(math, "log", log);
  define_module_function(math, "log1p", log1p);
  define_module_function(math, "log2", log2);
  define_module_function(math, "log10", log10);
  define_module_function(math, "frexp", frexp);
  define_module_function(math, "ldexp", ldexp);
  define_module_function(math, "gamma", gamma);
  define_module_function(math, "lgamma", lgamma);
}

}  // namespace shinku
