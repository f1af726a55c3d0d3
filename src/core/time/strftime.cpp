// Time#strftime.
#include <algorithm>
#include <cerrno>
#include <charconv>
#include <string>
#include <utility>

#include "core/integer/arithmetic.h"
#include "core/string/scratch.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/values/array.h"
#include "runtime/values/string.h"
#include "text/ascii.h"

namespace shinku {

namespace {

constexpr std::string_view day_names[] = {"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"};
constexpr std::string_view month_names[] = {"January", "February", "March",     "April",   "May",      "June",
                                            "July",    "August",   "September", "October", "November", "December"};

// What stands between the % and the conversion.
struct Directive {
  char padding = '\0';    // The conversion's own, unless it is set.
  bool is_plain = false;  // Nothing does.
  bool unpadded = false;
  bool upper_case = false;
  bool other_case = false;
  size_t width = 0;
  int colons = 0;
};

class TimeFormatter {
 public:
  // Positions in a Time's view.
  enum Field : uint8_t { year, month, day, hour, minute, second, week_day, year_day, offset };

  TimeFormatter(Value time, Array* view) : time_(time), view_(view) {}

  Result<String*> to_string(String* pattern) {
    constexpr size_t usual_growth = 24;
    out_.reserve(pattern->size() + usual_growth);
    TRY(format(pattern->bytes()));
    return out_.to_string(pattern->encoding());
  }

 private:
  [[nodiscard]] int64_t field(Field index) const { return view_->at(index).as_fixnum(); }

  Status format(std::string_view pattern) {
    for (size_t at = 0; at < pattern.size();) {
      if (pattern[at] != '%') {
        out_ += pattern[at++];
        continue;
      }
      size_t start = at;
      at = read_directive(pattern, start + 1);
      if (directive_.width > std::max<size_t>(pattern.size() * 8192, 1 << 22))
        return raise_errno(ERANGE, {MessagePart(pattern)});
      if (at == pattern.size()) return raise(classes.argument_error, "invalid format: ", pattern);
      if (TRY(convert(pattern[at]))) {
        at++;
      } else {
        out_ += pattern.substr(start, at - start);
      }
    }
    return success;
  }

  // Returns where the conversion is.
  size_t read_directive(std::string_view pattern, size_t at) {
    auto peek = [&](size_t ahead = 0) { return at + ahead < pattern.size() ? pattern[at + ahead] : '\0'; };
    directive_ = {};
    directive_.is_plain = ascii::is_alpha(peek()) && peek() != 'E' && peek() != 'O';
    if (directive_.is_plain) return at;
    for (; peek() == '-' || peek() == '^' || peek() == '#' || peek() == '_' || peek() == '0'; at++) {
      directive_.unpadded |= peek() == '-';
      if (peek() == '-') directive_.padding = '\0';
      directive_.upper_case |= peek() == '^';
      directive_.other_case |= peek() == '#';
      if (peek() == '_' || peek() == '0') directive_.padding = peek() == '_' ? ' ' : '0';
    }
    for (; ascii::is_digit(peek()); at++) {
      directive_.width = std::min<size_t>(directive_.width * 10 + peek() - '0', UINT32_MAX);
    }
    while (peek(directive_.colons) == ':') directive_.colons++;
    if (directive_.colons <= 3 && peek(directive_.colons) == 'z') return at + directive_.colons;
    std::string_view modified = peek() == 'E' ? "cCxXyY" : peek() == 'O' ? "deHkIlmMSuUVwWy" : "";
    return at + (modified.find(peek(1)) != std::string_view::npos);
  }

  bool put_signed(char sign, std::string_view digits, size_t width, char padding) {
    size_t fill = width - std::min(width, (sign != '\0') + digits.size());
    if (fill > 0 && padding == ' ') out_.append(fill, ' ');
    if (sign != '\0') out_ += sign;
    if (fill > 0 && padding != ' ') out_.append(fill, '0');
    for (char digit : digits) out_ += digit;
    return true;
  }

  // Without its sign.
  std::string_view digits_of(Value integer) {
    if (!integer.is_fixnum()) return integer_to_string(absolute_integer(integer))->bytes();
    return {digits_, std::to_chars(digits_, std::end(digits_), std::abs(integer.as_fixnum())).ptr};
  }

  bool put_number(Value number, size_t width, char padding = '0') {
    if (directive_.width != 0) width = directive_.width;
    bool is_negative = number.is_fixnum() ? number.as_fixnum() < 0 : is_negative_integer(number);
    return put_signed(is_negative ? '-' : '\0', digits_of(number), directive_.unpadded ? 0 : width,
                      directive_.padding != '\0' ? directive_.padding : padding);
  }
  bool put_number(int64_t number, size_t width, char padding = '0') {
    if (width == 2 && padding == '0' && directive_.is_plain && static_cast<uint64_t>(number) < 100) {
      out_ += static_cast<char>('0' + number / 10);
      out_ += static_cast<char>('0' + number % 10);
      return true;
    }
    return put_number(Value::fixnum(number), width, padding);
  }
  bool put_year(Value number) { return put_number(number, is_negative_integer(number) ? 5 : 4); }

  // The # flag lowers a text that is in capitals, and raises any other.
  bool put_text(std::string_view text, bool in_capitals = false) {
    if (!directive_.unpadded && !text.empty() && directive_.width > text.size()) {
      out_.append(directive_.width - text.size(), directive_.padding == '0' ? '0' : ' ');
    }
    bool lower = directive_.other_case && in_capitals;
    bool upper = directive_.upper_case || directive_.other_case;
    for (uint8_t byte : text)
      out_ += static_cast<char>(lower ? ascii::to_lower(byte) : upper ? ascii::to_upper(byte) : byte);
    return true;
  }

  Result<bool> put_composite(std::string_view pattern) {
    if (directive_.width == 0 && !directive_.upper_case) {
      TRY(format(pattern));
      return true;
    }
    Directive outer = directive_;
    ScratchText text = std::exchange(out_, {});
    TRY(format(pattern));
    std::swap(out_, text);
    directive_ = outer;
    directive_.other_case = directive_.unpadded = false;
    return put_text(TRY(text.bytes()));
  }

  Result<bool> put_fraction(size_t digit_count) {
    if (directive_.width != 0) digit_count = directive_.width;
    constexpr int64_t billion = 1'000'000'000;
    if (Value instant = get_ivar(time_, "instant"_sym); instant.is_fixnum() && digit_count <= 9) {
      std::string_view nine = digits_of(Value::fixnum(billion + floor_modulo(instant.as_fixnum(), billion))).substr(1);
      out_ += nine.substr(0, digit_count);
      return true;
    }
    Value digits = TRY(call_primitive("time_fraction_digits"_sym, time_, new_integer(digit_count)));
    return put_signed('\0', digits_of(digits), digit_count, '0');
  }

  Result<bool> put_offset() {
    Value exact = view_->at(offset);
    int64_t seconds = exact.is_fixnum() ? exact.as_fixnum() : TRY(coerce_to_int(TRY(call(exact, "round"_sym))));
    // RFC 3339 writes an unknown offset as -00:00.
    bool negative = seconds < 0 || (directive_.unpadded && get_ivar(time_, "place"_sym).is_symbol());
    seconds = std::abs(seconds);
    int parts = directive_.colons < 2 ? 1 : directive_.colons == 2 || seconds % 60 != 0 ? 2 : seconds % 3600 != 0;
    std::string digits(digits_of(Value::fixnum(seconds / 3600)));
    size_t hour_digits = digits.size();
    for (int64_t unit = 60; parts > 0; parts--, unit = 1) {
      if (directive_.colons > 0) digits += ':';
      digits += static_cast<char>('0' + seconds / unit % 60 / 10);
      digits += static_cast<char>('0' + seconds / unit % 10);
    }
    return put_signed(negative ? '-' : '+', digits, std::max(directive_.width, digits.size() - hour_digits + 3),
                      directive_.padding);
  }

  static Value year_modulo(Value number, int64_t modulus) {
    return divide_integers(number, Value::fixnum(modulus)).remainder;
  }

  static int64_t days_in_year(Value number) {
    int64_t in_cycle = year_modulo(number, 400).as_fixnum();
    return in_cycle == 0 || (in_cycle % 4 == 0 && in_cycle % 100 != 0) ? 366 : 365;
  }

  // An ISO 8601 week belongs to the year that its Thursday is in.
  [[nodiscard]] std::pair<Value, int64_t> iso_year_and_week() const {
    Value number = view_->at(year);
    int64_t thursday = field(year_day) - 1 - (field(week_day) + 6) % 7 + 3;
    if (thursday >= days_in_year(number)) return {add_integers(number, Value::fixnum(1)), 1};
    if (thursday < 0) {
      number = subtract_integers(number, Value::fixnum(1));
      thursday += days_in_year(number);
    }
    return {number, thursday / 7 + 1};
  }

  // False if there is no such conversion.
  Result<bool> convert(char conversion) {
    switch (conversion) {
      case 'Y': return put_year(view_->at(year));
      case 'C': return put_number(divide_integers(view_->at(year), Value::fixnum(100)).quotient, 2);
      case 'y': return put_number(year_modulo(view_->at(year), 100), 2);
      case 'm': return put_number(field(month), 2);
      case 'B': return put_text(month_names[field(month) - 1]);
      case 'b':
      case 'h': return put_text(month_names[field(month) - 1].substr(0, 3));
      case 'd': return put_number(field(day), 2);
      case 'e': return put_number(field(day), 2, ' ');
      case 'j': return put_number(field(year_day), 3);
      case 'H': return put_number(field(hour), 2);
      case 'k': return put_number(field(hour), 2, ' ');
      case 'I': return put_number((field(hour) + 11) % 12 + 1, 2);
      case 'l': return put_number((field(hour) + 11) % 12 + 1, 2, ' ');
      case 'p': return put_text(field(hour) < 12 ? "AM" : "PM", true);
      case 'P': return put_text(field(hour) < 12 ? "am" : "pm");
      case 'M': return put_number(field(minute), 2);
      case 'S': return put_number(field(second), 2);
      case 'L': return put_fraction(3);
      case 'N': return put_fraction(9);
      case 's': return put_number(TRY(call_primitive("time_seconds"_sym, time_)), 1);
      case 'z': return put_offset();
      case 'Z': return put_text(TRY(call_primitive("time_abbreviation"_sym, time_)).as<String>()->bytes(), true);
      case 'A': return put_text(day_names[field(week_day)]);
      case 'a': return put_text(day_names[field(week_day)].substr(0, 3));
      case 'u': return put_number((field(week_day) + 6) % 7 + 1, 1);
      case 'w': return put_number(field(week_day), 1);
      case 'G': return put_year(iso_year_and_week().first);
      case 'g': return put_number(year_modulo(iso_year_and_week().first, 100), 2);
      case 'V': return put_number(iso_year_and_week().second, 2);
      case 'U': return put_number((field(year_day) + 6 - field(week_day)) / 7, 2);
      case 'W': return put_number((field(year_day) + 6 - (field(week_day) + 6) % 7) / 7, 2);
      case 'n': return put_text("\n");
      case 't': return put_text("\t");
      case '%': return put_text("%");
      case 'c': return put_composite("%a %b %e %H:%M:%S %Y");
      case 'D':
      case 'x': return put_composite("%m/%d/%y");
      case 'F': return put_composite("%Y-%m-%d");
      case 'T':
      case 'X': return put_composite("%H:%M:%S");
      case 'R': return put_composite("%H:%M");
      case 'r': return put_composite("%I:%M:%S %p");
      case 'v': return put_composite("%e-%^b-%4Y");
      default: return false;
    }
  }

  Value time_;
  Array* view_;
  Directive directive_;
  ScratchText out_;
  char digits_[20]{};
};

}  // namespace

// It takes the view as it is, which may lack the days of the week and of the year.
static Value format_time(Value time, String* pattern) {
  auto* view = get_ivar(time, "view"_sym).try_as<Array>();
  if (!view) view = TRY(call_primitive("time_view"_sym, time)).as<Array>();
  return TRY(TimeFormatter(time, view).to_string(pattern));
}

static Value strftime(Value self, ToStr pattern) {
  auto* view = get_ivar(self, "view"_sym).try_as<Array>();
  if (!view || view->at(TimeFormatter::week_day).is_nil())
    view = TRY(call_primitive("time_whole_view"_sym, self)).as<Array>();
  if (!is_ascii_compatible(pattern->encoding())) {
    return raise(classes.argument_error, "format should have ASCII compatible encoding");
  }
  if (pattern->size() == 0) TRY(warn(WarningLevel::verbose, {"strftime called with empty format string"}));
  return TRY(TimeFormatter(self, view).to_string(pattern));
}

BUILTINS {
  define_method(classes.time, "strftime", strftime);
  define_primitive("strftime", format_time);
}

}  // namespace shinku
