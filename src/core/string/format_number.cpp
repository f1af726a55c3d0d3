// The numeric conversions of Kernel#format.
#include "core/string/format_number.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <string>
#include <utility>

#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/values/integer.h"
#include "text/ascii.h"

namespace shinku {
namespace {

struct Numeral {
  std::string prefix;  // The sign and the base, which come before any filling.
  std::string digits;
  int64_t least_digits = 0;
  char filler = '0';
};

std::string sign_for(const FormatSpecification& specification, bool is_negative) {
  return is_negative ? "-" : std::string(specification.positive_sign ? 1 : 0, specification.positive_sign);
}

void append_numeral(String* out, const FormatSpecification& specification, Numeral numeral, bool may_fill) {
  if (ascii::is_upper(specification.conversion) && may_fill) {
    std::transform(numeral.prefix.begin(), numeral.prefix.end(), numeral.prefix.begin(), ascii::to_upper);
    std::transform(numeral.digits.begin(), numeral.digits.end(), numeral.digits.begin(), ascii::to_upper);
    numeral.filler = static_cast<char>(ascii::to_upper(numeral.filler));
  }
  int64_t fill = std::max<int64_t>(numeral.least_digits - std::ssize(numeral.digits), 0);
  int64_t spare = specification.width - std::ssize(numeral.prefix) - fill - std::ssize(numeral.digits);
  if (specification.pads_with_zeros && may_fill && !specification.aligns_left && spare > 0)
    fill += std::exchange(spare, 0);
  if (!specification.aligns_left) append_repeated(out, ' ', spare);
  out->append(numeral.prefix);
  append_repeated(out, numeral.filler, fill);
  out->append(numeral.digits);
  if (specification.aligns_left) append_repeated(out, ' ', spare);
}

std::string magnitude_digits(Value integer, int base) {
  if (!integer.is_fixnum())
    return std::string(integer_to_string(integer, base)->bytes().substr(is_negative_integer(integer)));
  char digits[64];
  return {digits, std::to_chars(digits, std::end(digits), std::abs(integer.as_fixnum()), base).ptr};
}

// A negative number's endless run of highest digits is shown as one of them.
std::string complement_digits(Value integer, int base, char highest_digit) {
  std::string power = "1" + std::string(magnitude_digits(integer, base).size() + 1, '0');
  std::string digits = magnitude_digits(add_integers(integer_from_digits(power, base), integer), base);
  return highest_digit + digits.erase(0, digits.find_first_not_of(highest_digit));
}

// CRuby takes a number within rounding error of a tie for a tie, and rounds it to even, so that 2.675 gives 2.68
// although it lies just below. Returns a number that exact rounding takes to the same digits.
double with_near_tie_settled(double magnitude, int precision, bool counts_fraction_digits) {
  constexpr int most_digits = 14;
  if (magnitude < 1e-290 || magnitude > 1e290) return magnitude;
  int exponent = static_cast<int>(std::floor(std::log10(magnitude)));
  int64_t digit_count = int64_t{precision} + (counts_fraction_digits ? exponent + 1 : 0);
  if (digit_count < 1 || digit_count > most_digits) return magnitude;
  double scale = std::pow(10.0, std::abs(exponent));
  double rest = exponent < 0 ? magnitude * scale : magnitude / scale;
  double error = (2 * rest + 7) * 0x1p-52;
  int digit = static_cast<int>(rest);
  for (int index = 1; index < digit_count; index++, error *= 10) digit = static_cast<int>(rest = (rest - digit) * 10);
  if (std::abs(rest - digit - 0.5) > error) return magnitude;
  return magnitude + (digit % 2 == 0 ? -0.25 : 0.25) * std::pow(10.0, exponent + 1 - digit_count);
}

// Whether CRuby rounds a near tie down by just stopping, which leaves the zeros at the end of a %g.
bool is_cut_short(double magnitude, double settled, int digit_count) {
  auto digits_of = [&](double number) {
    char text[32];
    return std::string(text,
                       std::to_chars(text, std::end(text), number, std::chars_format::scientific, digit_count - 1).ptr);
  };
  return (magnitude < 1e15 && magnitude == std::floor(magnitude)) || digits_of(magnitude) != digits_of(settled);
}

std::string hexadecimal_digits(double magnitude, const FormatSpecification& specification) {
  // Scaling shows a subnormal number with a leading one.
  int shift = std::fpclassify(magnitude) == FP_SUBNORMAL ? 64 : 0;
  std::string text(std::max(specification.precision, 0) + size_t{32}, '\0');
  text.resize(std::snprintf(text.data(), text.size(), specification.is_alternate ? "%#.*a" : "%.*a",
                            specification.precision, std::ldexp(magnitude, shift)));
  size_t marker = text.find('p');
  int exponent = std::atoi(&text[marker + 1]) - shift;
  if (text[2] == '2') {
    text[2] = '1';
    exponent++;
  }
  return text.substr(2, marker - 1) + (exponent < 0 ? "" : "+") + std::to_string(exponent);
}

std::string decimal_digits(double magnitude, const FormatSpecification& specification) {
  char style = static_cast<char>(ascii::to_lower(specification.conversion));
  int precision = specification.precision < 0 ? 6 : specification.precision;
  int counted = style == 'g' ? std::max(precision, 1) : std::min(precision, 1000) + (style == 'e');
  double settled = with_near_tie_settled(magnitude, counted, style == 'f');
  bool keeps_zeros = style == 'g' && settled < magnitude && counted > 1 && is_cut_short(magnitude, settled, counted);
  magnitude = settled;
  std::string text(precision + size_t{magnitude < 1e7 ? 9U : 320U}, '\0');
  if (specification.is_alternate || keeps_zeros) {
    const char format[] = {'%', '#', '.', '*', style, '\0'};
    text.resize(std::max(std::snprintf(text.data(), text.size() + 1, format, precision, magnitude), 0));
    if (!specification.is_alternate && text.ends_with('.')) text.pop_back();
  } else {
    using enum std::chars_format;
    std::chars_format format = style == 'f' ? fixed : style == 'e' ? scientific : general;
    text.resize(std::to_chars(text.data(), text.data() + text.size(), magnitude, format, precision).ptr - text.data());
  }
  return text;
}

// %f of an Integer or a Rational, with no loss of digits.
Status format_exactly(String* out, const FormatSpecification& specification, Value numerator, Value denominator) {
  size_t precision = specification.precision < 0 ? 6 : specification.precision;
  bool is_negative = is_negative_integer(numerator);
  std::string digits = magnitude_digits(numerator, 10).append(precision, '0');
  if (denominator != Value::fixnum(1)) {
    Value half = TRY(call(denominator, "div"_sym, Value::fixnum(2)));
    Value rounded = TRY(call(add_integers(integer_from_digits(digits, 10), half), "div"_sym, denominator));
    digits = magnitude_digits(TRY(coerce_to_integer(rounded)), 10);
  }
  if (digits.size() <= precision) digits.insert(0, precision + 1 - digits.size(), '0');
  if (precision > 0) digits.insert(digits.size() - precision, ".");
  append_numeral(out, specification, {sign_for(specification, is_negative), digits}, true);
  return success;
}

}  // namespace

void append_repeated(String* out, char byte, int64_t count) {
  char chunk[64];
  std::memset(chunk, byte, sizeof chunk);
  for (; count > 0; count -= sizeof chunk) out->append({chunk, std::min<size_t>(count, sizeof chunk)});
}

Status format_integer(String* out, const FormatSpecification& specification, Value value) {
  if (!value.is_integer()) value = TRY(call_primitive("kernel_integer"_sym, value, Value::fixnum(0)));
  char style = static_cast<char>(ascii::to_lower(specification.conversion));
  int base = style == 'x' ? 16 : style == 'o' ? 8 : style == 'b' ? 2 : 10;
  bool is_negative = is_negative_integer(value);
  bool is_zero = value == Value::fixnum(0);
  bool is_complement = is_negative && base != 10 && !specification.positive_sign;
  Numeral numeral{is_complement ? "" : sign_for(specification, is_negative), "", specification.precision};
  if (specification.is_alternate && !is_zero && (base == 16 || base == 2)) numeral.prefix += {'0', style};
  if (is_complement) {
    numeral.filler = base == 16 ? 'f' : static_cast<char>('0' + base - 1);
    numeral.digits = complement_digits(value, base, numeral.filler);
    numeral.prefix += "..";
    numeral.least_digits -= 2;
  } else {
    if (!is_zero || specification.precision != 0) numeral.digits = magnitude_digits(value, base);
    if (specification.is_alternate && base == 8 && numeral.digits != "0") numeral.digits.insert(0, "0");
  }
  FormatSpecification layout = specification;
  layout.pads_with_zeros &= specification.precision < 0;
  append_numeral(out, layout, std::move(numeral), true);
  return success;
}

Status format_float(String* out, const FormatSpecification& specification, Value value) {
  if (specification.conversion == 'f' && value.is_integer()) {
    return format_exactly(out, specification, value, Value::fixnum(1));
  }
  if (specification.conversion == 'f' && !value.is_float() && is_kind_of(value, classes.rational)) {
    Value numerator = TRY(coerce_to_integer(TRY(call(value, "numerator"_sym))));
    return format_exactly(out, specification, numerator, TRY(coerce_to_integer(TRY(call(value, "denominator"_sym)))));
  }
  if (!value.is_float()) value = TRY(call_primitive("kernel_float"_sym, value));
  double number = value.as_float();
  Numeral numeral{sign_for(specification, std::signbit(number) && !std::isnan(number)), ""};
  if (!std::isfinite(number)) {
    numeral.digits = std::isnan(number) ? "NaN" : "Inf";
  } else if (ascii::to_lower(specification.conversion) == 'a') {
    numeral.prefix += "0x";
    numeral.digits = hexadecimal_digits(std::abs(number), specification);
  } else {
    numeral.digits = decimal_digits(std::abs(number), specification);
  }
  append_numeral(out, specification, std::move(numeral), std::isfinite(number));
  return success;
}

}  // namespace shinku
