// The text that Time.new takes: "2000-12-31 23:59:59.5 +09:00", or a year alone. Also zone arguments.
#include <algorithm>

#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/values/array.h"
#include "runtime/values/integer.h"
#include "runtime/values/string.h"
#include "text/ascii.h"

namespace shinku {

namespace {

class TimeParser {
 public:
  explicit TimeParser(String* source) : source_(source), text_(source->bytes()) {}

  // [year, month, day, hour, minute, second, digits of the fraction, zone], each nil if it is absent.
  Value parse() {
    if (text_.empty() || is_space(text_.back())) return raise_unparsable();
    TRY(parse_year());
    if (at_ < text_.size() && TRY(parse_date())) TRY(parse_clock());
    take_while(is_space);
    std::string_view zone = take_while([](char byte) { return !is_space(byte); });
    take_while(is_space);
    if (at_ < text_.size()) return raise(classes.argument_error, "can't parse at: ", text_.substr(at_));
    bool has_date = fields_->size() > 1;
    if (zone.empty() && has_date && fields_->size() < 6) return raise(classes.argument_error, "no time information");
    fields_->store(7, zone.empty() ? Value::nil() : new_string(zone, source_->encoding()));
    return fields_;
  }

 private:
  static bool is_space(char byte) { return ascii::is_space(static_cast<uint8_t>(byte)); }
  static bool is_digit(char byte) { return ascii::is_digit(static_cast<uint8_t>(byte)); }
  [[nodiscard]] char peek() const { return at_ < text_.size() ? text_[at_] : '\0'; }

  bool accept(char byte) {
    if (peek() != byte) return false;
    at_++;
    return true;
  }

  [[gnu::always_inline]] std::string_view take_while(bool (*belongs)(char)) {
    size_t start = at_;
    while (at_ < text_.size() && belongs(text_[at_])) at_++;
    return text_.substr(start, at_ - start);
  }

  Unwind raise_unparsable() { return raise(classes.argument_error, "can't parse: ", TRY(inspect(source_))); }

  Unwind raise_in_clock(std::string_view before, std::string_view field, std::string_view after) {
    return raise(classes.argument_error, before, field, after, text_.substr(clock_start_, at_ + 1 - clock_start_));
  }

  Status parse_year() {
    size_t start = at_;
    bool negative = !accept('+') && accept('-');
    std::string_view digits = take_while(is_digit);
    if (digits.empty()) return raise_unparsable();
    std::string_view written = text_.substr(start, at_ - start);
    if (written.size() < 4) return raise(classes.argument_error, "year must be 4 or more digits: ", written);
    Value year = TRY(integer_from_digits(digits, 10));
    fields_->push(negative ? negate_integer(year) : year);
    return success;
  }

  // CRuby refuses at once what does not fit the field's bits, and checks the range later.
  Status parse_field(std::string_view name) {
    size_t separator = at_ - 1;
    std::string_view digits = take_while(is_digit);
    if (digits.size() != 2) {
      std::string_view after = text_[separator] == '-' ? " after '-'" : text_[separator] == ':' ? " after ':'" : "";
      return raise(classes.argument_error, "two digits ", name, " is expected", after, ": ",
                   text_.substr(separator, 11));
    }
    Value number = Value::fixnum((digits[0] - '0') * 10 + digits[1] - '0');
    int bits = name == "mon" ? 4 : name == "mday" || name == "hour" ? 5 : 6;
    if (number.as_fixnum() >> bits != 0) return raise(classes.argument_error, name, " out of range");
    fields_->push(number);
    return success;
  }

  // Whether a time of day follows.
  Result<bool> parse_date() {
    for (std::string_view name : {"mon", "mday"}) {
      if (!accept('-')) return false;
      TRY(parse_field(name));
    }
    if (peek() != 'T' && !is_space(peek())) return false;
    at_++;
    return is_digit(peek());
  }

  Status parse_clock() {
    clock_start_ = at_;
    for (auto [name, next] : {std::pair{"hour", "min"}, {"min", "sec"}}) {
      TRY(parse_field(name));
      if (peek() == '.') return raise_in_clock("fraction ", name, " is not supported: ");
      if (!accept(':')) return raise_in_clock("missing ", next, " part: ");
    }
    TRY(parse_field("sec"));
    if (!accept('.')) return success;
    std::string_view fraction = take_while(is_digit);
    if (fraction.empty()) return raise_in_clock("", "subsecond", " expected after dot: ");
    fields_->push(new_string(fraction));
    return success;
  }

  String* source_;
  std::string_view text_;
  Array* fields_ = new_array();
  size_t at_ = 0;
  size_t clock_start_ = 0;
};

}  // namespace

static Value parse_time(String* text) { return TimeParser(text).parse(); }

// Seconds, :utc or nil, from "UTC", a military letter, or a sign with hours and perhaps minutes and seconds.
static Value parse_utc_offset(String* name) {
  std::string_view text = name->bytes();
  if (!is_ascii_compatible(name->encoding())) return Value::nil();
  if (text == "Z" || ascii::equal_ignoring_case(text, "UTC")) return "utc"_sym;
  if (text.size() == 1) {
    size_t index = std::string_view("YXWVUTSRQPONZABCDEFGHIKLM").find(text[0]);
    return index == std::string_view::npos ? Value::nil() : Value::fixnum((static_cast<int64_t>(index) - 12) * 3600);
  }
  if (!text.starts_with('+') && !text.starts_with('-')) return Value::nil();
  bool has_colons = text.size() > 3 && text[3] == ':';
  int64_t offset = 0;
  size_t at = 1;
  for (int64_t unit = 3600; unit > 0 && at < text.size(); unit /= 60, at += 2) {
    if (unit < 3600 && has_colons && text[at++] != ':') return Value::nil();
    if (at + 2 > text.size() || !ascii::is_digit(text[at]) || !ascii::is_digit(text[at + 1])) return Value::nil();
    if (unit < 3600 && text[at] > '5') return Value::nil();
    offset += ((text[at] - '0') * 10 + text[at + 1] - '0') * unit;
  }
  if (at != text.size()) return Value::nil();
  if (text[0] == '-' && offset == 0) return "utc"_sym;
  return call_primitive("checked_utc_offset"_sym, Value::fixnum(text[0] == '-' ? -offset : offset));
}

BUILTINS {
  define_primitive("parse_time", parse_time);
  define_primitive("parse_utc_offset", parse_utc_offset);
}

}  // namespace shinku
