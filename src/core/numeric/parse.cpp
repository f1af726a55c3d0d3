// Numbers from Strings: the lenient to_i and its kin, and the strict forms behind Integer() and its kin.
#include <cmath>

#include "core/encoding/encoding.h"
#include "core/numeric/coercion.h"
#include "core/numeric/scanner.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/values/array.h"
#include "runtime/values/integer.h"
#include "text/ascii.h"

namespace shinku {

static Result<std::string_view> numeric_text(String* string) {
  TRY(check_ascii_compatible(string->encoding()));
  NumberScanner scanner(string->bytes());
  scanner.skip_spaces();
  return scanner.rest();
}

// Strict parsing gives nil unless the number is the whole text.
static Value parse_integer(String* string, int base, bool strict) {
  NumberScanner scanner(TRY(numeric_text(string)));
  if (base == 1 || base > 36 || base < -36)
    return raise(classes.argument_error, "invalid radix ", std::abs(int64_t{base}));
  Value number = TRY(scanner.integer(base));
  if (strict) return scanner.finish() ? number : Value::nil();
  return number.is_nil() ? Value::fixnum(0) : number;
}

static Value to_i(String* self, Optional<Value> radix) {
  int base = radix ? TRY(coerce_to_int32(*radix)) : 10;
  if (base < 0) return raise(classes.argument_error, "invalid radix ", base);
  return parse_integer(self, base, false);
}

static Value hex(String* self) { return parse_integer(self, 16, false); }
static Value oct(String* self) { return parse_integer(self, -8, false); }

static Value parse_whole_integer(String* string, Value base) {
  return parse_integer(string, TRY(coerce_to_int32(base)), true);
}

static Value float_in_range(double number, std::string_view text) {
  if (std::isinf(number)) {
    constexpr size_t longest = 20;
    TRY(warn(WarningLevel::verbose, {MessagePart("Float "), MessagePart(text.substr(0, longest)),
                                     MessagePart(text.size() > longest ? "... out of range" : " out of range")}));
  }
  return new_float(number);
}

static Value to_f(String* self) {
  std::string_view text = TRY(numeric_text(self));
  bool has_sign = text.starts_with('-') || text.starts_with('+');  // CRuby reads hexadecimal only after a sign.
  return float_in_range(NumberScanner(text).floating(has_sign).value_or(0), text);
}

static Value parse_whole_float(String* string) {
  std::string_view text = TRY(numeric_text(string));
  NumberScanner scanner(text);
  auto number = scanner.floating(true);
  return number && scanner.finish() ? float_in_range(*number, text) : Value::nil();
}

static Value scan_exact(NumberScanner& scanner) {
  Value parts = TRY(scanner.exact_decimal());
  if (parts.is_nil()) return parts;
  return call_primitive("decimal_to_rational"_sym, parts.as<Array>()->at(0), parts.as<Array>()->at(1));
}

// nil if there is none.
static Value parse_rational(String* string, Value strict) {
  NumberScanner scanner(TRY(numeric_text(string)));
  bool negative = !scanner.accept("+") && scanner.accept("-");
  Value number = TRY(scan_exact(scanner));
  if (number.is_nil()) return number;
  if (scanner.accept("/")) {
    Value divisor = TRY(scan_exact(scanner));
    if (divisor.is_nil() && strict.is_truthy()) return divisor;
    if (!divisor.is_nil()) number = TRY(call(number, "/"_sym, divisor));
  }
  if (strict.is_truthy() && !scanner.finish()) return Value::nil();
  return negative ? call(number, "-@"_sym) : number;
}

// One part of a Complex: an Integer, a Float or a Rational, as it is spelled. nil if there is none.
static Value scan_real(NumberScanner& scanner) {
  std::string_view start = scanner.rest();
  auto number = scanner.floating(false);
  if (!number) return Value::nil();
  // Unlike a Float, a part needs a digit after its point.
  std::string_view spelled = start.substr(0, start.size() - scanner.rest().size());
  size_t point = spelled.find('.');
  if (point != spelled.npos && (point + 1 == spelled.size() || !ascii::is_digit(spelled[point + 1]))) {
    scanner.rewind(start.substr(point));
  }
  std::string denominator;
  std::string_view after_number = scanner.rest();
  if (!scanner.accept("/") || !scanner.digits(10, denominator)) scanner.rewind(after_number);
  std::string_view text = start.substr(0, start.size() - scanner.rest().size());
  if (!denominator.empty()) return parse_rational(new_string(text), Value::boolean(false));
  return text.find_first_of(".eE") == std::string_view::npos ? NumberScanner(text).integer(10) : new_float(*number);
}

// A real part or nothing before the unit, as in "2i" and "-i". nil if there is none.
static Value scan_imaginary(NumberScanner& scanner) {
  std::string_view start = scanner.rest();
  Value number = TRY(scan_real(scanner));
  if (number.is_nil()) number = Value::fixnum(!scanner.accept("+") && scanner.accept("-") ? -1 : 1);
  if (scanner.accept("ijIJ")) return number;
  scanner.rewind(start);
  return Value::nil();
}

static Value scan_complex(NumberScanner& scanner) {
  Value imaginary = TRY(scan_imaginary(scanner));
  if (!imaginary.is_nil()) return call_primitive("complex"_sym, Value::fixnum(0), imaginary);
  Value real = TRY(scan_real(scanner));
  if (real.is_nil()) return real;
  std::string_view after_real = scanner.rest();
  if (scanner.accept("@")) {
    Value angle = TRY(scan_real(scanner));
    if (!angle.is_nil()) return call_primitive("complex_from_polar"_sym, real, angle);
    scanner.rewind(after_real);
  } else if (after_real.starts_with('+') || after_real.starts_with('-')) {
    imaginary = TRY(scan_imaginary(scanner));
  }
  return call_primitive("complex"_sym, real, imaginary.is_nil() ? Value::fixnum(0) : imaginary);
}

// nil if there is none.
static Value parse_complex(String* string, Value strict) {
  NumberScanner scanner(TRY(numeric_text(string)));
  Value number = TRY(scan_complex(scanner));
  return strict.is_truthy() && !scanner.finish() ? Value::nil() : number;
}

BUILTINS {
  define_method(classes.string, "to_i", to_i);
  define_method(classes.string, "hex", hex);
  define_method(classes.string, "oct", oct);
  define_method(classes.string, "to_f", to_f);
  define_primitive("parse_integer", parse_whole_integer);
  define_primitive("parse_float", parse_whole_float);
  define_primitive("parse_rational", parse_rational);
  define_primitive("parse_complex", parse_complex);
}

}  // namespace shinku
