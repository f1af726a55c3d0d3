// The text that Time.new takes: "2000-12-31 23:59:59.5 +09:00", or a year alone.
#include <algorithm>

#include "runtime/calls/builtin.h"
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

  std::string_view take_while(bool (*belongs)(char)) {
    size_t start = at_;
    at_ = std::find_if_not(text_.begin() + at_, text_.end(), belongs) - text_.begin();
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
    Value number = integer_from_digits(digits, 10);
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

BUILTINS { define_primitive("parse_time", parse_time); }

}  // namespace shinku
