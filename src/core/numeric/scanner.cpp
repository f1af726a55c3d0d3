#include "core/numeric/scanner.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "runtime/values/array.h"
#include "runtime/values/integer.h"
#include "text/ascii.h"

namespace shinku {

static bool is_digit_at(std::string_view text, size_t index, int base) {
  return index < text.size() && static_cast<int>(ascii::digit_value(static_cast<uint8_t>(text[index]))) < base;
}

void NumberScanner::skip_spaces() {
  while (!rest_.empty() && ascii::is_space(static_cast<uint8_t>(rest_[0]))) rest_.remove_prefix(1);
}

bool NumberScanner::finish() {
  skip_spaces();
  return rest_.empty();
}

bool NumberScanner::accept(std::string_view characters) {
  if (rest_.empty() || std::find(characters.begin(), characters.end(), rest_[0]) == characters.end()) return false;
  rest_.remove_prefix(1);
  return true;
}

bool NumberScanner::accept_minus() { return !accept("+") && accept("-"); }

bool NumberScanner::digits(int base, std::string& out) {
  if (!is_digit_at(rest_, 0, base)) return false;
  do {
    size_t count = 1;
    while (is_digit_at(rest_, count, base)) count++;
    out += rest_.substr(0, count);
    rest_.remove_prefix(count);
  } while (is_digit_at(rest_, 1, base) && accept("_"));
  return true;
}

int NumberScanner::base_from_prefix(int base) {
  if (rest_.size() > 1 && rest_[0] == '0') {
    auto letter = ascii::to_lower(static_cast<uint8_t>(rest_[1]));
    int named = letter == 'x' ? 16 : letter == 'b' ? 2 : letter == 'o' ? 8 : letter == 'd' ? 10 : 0;
    if (named != 0 && (base <= 0 || base == named)) {
      rest_.remove_prefix(2);
      return named;
    }
    if (base <= 0) return 8;
  }
  return base == 0 || base == -1 ? 10 : std::abs(base);
}

Value NumberScanner::integer(int base) {
  std::string_view start = rest_;
  std::string text = accept_minus() ? "-" : "";
  base = base_from_prefix(base);
  if (digits(base, text)) return integer_from_digits(text, base);
  rest_ = start;
  return Value::nil();
}

std::optional<NumberScanner::Numeral> NumberScanner::numeral(int base, std::string_view exponent_marks) {
  Numeral result;
  if (!digits(base, result.digits) && !is_digit_at(rest_, 1, base)) return std::nullopt;
  size_t whole_count = result.digits.size();
  if (accept(".")) digits(base, result.digits);
  if (result.digits.empty()) return std::nullopt;
  result.fraction_count = result.digits.size() - whole_count;
  std::string_view before_exponent = rest_;
  if (accept(exponent_marks)) {
    std::string exponent = accept_minus() ? "-" : "";
    if (digits(10, exponent)) {
      result.exponent = exponent;
    } else {
      rest_ = before_exponent;
    }
  }
  return result;
}

// Takes a decimal number off the text, unless it needs any of Ruby's own rules.
static std::optional<double> take_plain_decimal(std::string_view& text) {
  if (!is_digit_at(text, 0, 10)) return std::nullopt;
  double number = 0;
  auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  bool may_go_on = end != text.end() && (*end == '_' || ascii::is_alpha(static_cast<uint8_t>(*end)));
  if (error != std::errc() || may_go_on) return std::nullopt;
  text.remove_prefix(end - text.begin());
  return number;
}

std::optional<double> NumberScanner::floating(bool hexadecimal) {
  std::string_view start = rest_;
  double sign = accept_minus() ? -1 : 1;
  if (std::optional<double> plain = take_plain_decimal(rest_)) return sign * *plain;
  hexadecimal = hexadecimal && (rest_.starts_with("0x") || rest_.starts_with("0X"));
  if (hexadecimal) rest_.remove_prefix(2);
  auto parts = hexadecimal ? numeral(16, "pP") : numeral(10, "eE");
  if (!parts) {
    rest_ = start;
    return std::nullopt;
  }
  std::string& text = parts->digits;
  size_t point = text.size() - parts->fraction_count;
  auto magnitude = static_cast<double>(point) - static_cast<double>(text.find_first_not_of('0'));
  text.insert(point, 1, '.');
  if (!parts->exponent.empty()) text += (hexadecimal ? "p" : "e") + parts->exponent;
  double number = 0;
  auto format = hexadecimal ? std::chars_format::hex : std::chars_format::general;
  if (std::from_chars(text.data(), text.data() + text.size(), number, format).ec == std::errc::result_out_of_range) {
    number = magnitude * (hexadecimal ? 4 : 1) + std::strtod(parts->exponent.c_str(), nullptr) > 0 ? HUGE_VAL : 0;
  }
  return sign * number;
}

Value NumberScanner::exact_decimal() {
  // Unlike a Float, it has no exponent straight after its point.
  size_t whole_size = std::min(rest_.find_first_not_of("0123456789_"), rest_.size());
  bool ends_at_point = rest_.substr(whole_size).starts_with('.') && !is_digit_at(rest_, whole_size + 1, 10);
  auto parts = numeral(10, ends_at_point ? "" : "eE");
  if (!parts) return Value::nil();
  Value exponent = parts->exponent.empty() ? Value::fixnum(0) : TRY(integer_from_digits(parts->exponent, 10));
  return array_of(TRY(integer_from_digits(parts->digits, 10)),
                  subtract_integers(exponent, new_integer(static_cast<int64_t>(parts->fraction_count))));
}

}  // namespace shinku
