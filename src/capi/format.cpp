// printf for extensions. The C library does all but PRIsVALUE and plain decimal numbers.
#include <algorithm>
#include <charconv>
#include <climits>

#include "capi/api.h"
#include "ruby/encoding.h"
#include "runtime/values/string.h"

using namespace shinku;
using namespace shinku::capi;

namespace {

// The text of one conversion, with the numbers of any * put in. On arm64, a va_list passed by value would be a copy.
class Conversion {
 public:
  Conversion(const char*& at, va_list& arguments) {
    while (*at && strchr("-+ #0'", *at)) add(*at++);
    take_number(at, arguments, width_);
    if (width_ < 0) add('-');
    if (*at == '.') take_number(++at, arguments, precision_);
    for (; *at && strchr("hlqjztL", *at); at++) length_ = *at == 'h' ? length_ + 1 : *at == 'L' ? long_double : wide;
    type_ = *at ? *at++ : '%';
    is_value_ = type_ == 'i' && length_ == wide && *at == '\v';
    at += is_value_;
  }

  void append_to(String* result, va_list& arguments) {
    if (is_value_) return append_value(result, va_arg(arguments, VALUE));
    if (strchr("diouxX", type_)) {
      if (length_ >= wide) return print(result, "l", va_arg(arguments, long));
      return print(result, length_ == 0 ? "" : length_ == 1 ? "h" : "hh", va_arg(arguments, int));
    }
    if (strchr("aAeEfFgG", type_)) {
      return length_ == long_double ? print(result, "L", va_arg(arguments, long double))
                                    : print(result, "", va_arg(arguments, double));
    }
    if (type_ == 'c') return print(result, "", va_arg(arguments, int));
    if (type_ == 's') return print(result, "", va_arg(arguments, const char*));
    if (type_ != 'p') return result->append({&type_, 1});
    char address[24];
    result->append(
        {address, static_cast<size_t>(snprintf(address, sizeof address, "%#lx", va_arg(arguments, uintptr_t)))});
  }

 private:
  static constexpr int wide = 8;
  static constexpr int long_double = 16;

  void add(char flag) {
    if (!has(flag)) flags_[strlen(flags_)] = flag;
  }
  [[nodiscard]] bool has(char flag) const { return strchr(flags_, flag) != nullptr; }

  static void take_number(const char*& at, va_list& arguments, int& number) {
    if (*at == '*') {
      at++;
      number = va_arg(arguments, int);
    } else {
      for (number = 0; *at >= '0' && *at <= '9'; at++) number = number * 10 + (*at - '0');
    }
  }

  template <class Argument>
  void print(String* result, const char* length, Argument argument) const {
    char format[24];
    snprintf(format, sizeof format, "%%%s*.*%s%c", flags_, length, type_);
    char* printed = nullptr;
    int size = asprintf(&printed, format, width_, precision_, argument);
    if (size < 0) rb_memerror();
    result->append({printed, static_cast<size_t>(size)});
    free(printed);
  }

  void append_value(String* result, VALUE value) const {
    String* shown = (has('+') ? rb_inspect(value) : rb_obj_as_string(value)).as<String>();
    std::optional<EncodingId> common = compatible_encoding(result, shown);
    // A result that has no encoding of its own takes that of what goes into it.
    bool is_plain =
        result->encoding() == EncodingId::binary && result->is_ascii() && is_ascii_compatible(shown->encoding());
    if (is_plain || common) result->set_encoding(is_plain ? shown->encoding() : *common);
    std::string_view bytes = shown->bytes();
    if (precision_ >= 0 && static_cast<size_t>(precision_) < bytes.size())
      bytes = bytes.substr(0, char_start(bytes, precision_, shown->encoding()));
    auto pad = [&] {
      for (size_t size = bytes.size(); size < static_cast<size_t>(std::abs(width_)); size++) result->append(" ");
    };
    if (!has('-')) pad();
    result->append(bytes);
    if (has('-')) pad();
  }

  char flags_[8] = {};
  int width_ = 0;
  int precision_ = -1;
  int length_ = 0;  // How many times h was given, or one of the constants.
  char type_;
  bool is_value_;
};

// Null unless the conversion is %d or %ld with at most a zero and a width, and it fits.
char* print_decimal(char* next, char* end, const char*& format, va_list& arguments) {
  bool pads_with_zeros = *format == '0';
  format += pads_with_zeros;
  int width = *format == '*' ? va_arg(arguments, int) : *format >= '1' && *format <= '9' ? *format - '0' : 0;
  format += *format == '*' || width != 0;
  bool is_long = *format == 'l';
  format += is_long;
  if (*format++ != 'd' || width < 0) return nullptr;
  long number = is_long ? va_arg(arguments, long) : va_arg(arguments, int);
  char digits[24];
  std::string_view text(digits, std::to_chars(digits, std::end(digits), number).ptr);
  ptrdiff_t padding = std::max<ptrdiff_t>(width - std::ssize(text), 0);
  if (padding + std::ssize(text) >= end - next) return nullptr;
  if (number < 0 && pads_with_zeros) {
    *next++ = '-';
    text.remove_prefix(1);
  }
  for (; padding > 0; padding--) *next++ = pads_with_zeros ? '0' : ' ';
  return std::ranges::copy(text, next).out;
}

// The C library takes several times as long, which shows in strftime and its kin. Negative for any other format.
int try_printing_decimals(char* text, size_t size, const char* format, va_list& arguments) {
  if (size == 0 || size > INT_MAX) return -1;
  char* end = text + size;
  for (char* next = text; next && next != end;) {
    if (*format == '%') {
      next = print_decimal(next, end, ++format, arguments);
    } else if ((*next++ = *format++) == '\0') {
      return static_cast<int>(next - text - 1);
    }
  }
  return -1;
}

}  // namespace

int ruby_vsnprintf(char* text, size_t size, const char* format, va_list arguments) {
  va_list copy;
  va_copy(copy, arguments);
  int length = try_printing_decimals(text, size, format, copy);
  va_end(copy);
  return length >= 0 ? length : vsnprintf(text, size, format, arguments);
}

int ruby_snprintf(char* text, size_t size, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = ruby_vsnprintf(text, size, format, arguments);
  va_end(arguments);
  return length;
}

VALUE rb_str_vcatf(VALUE string, const char* format, va_list given) {
  String* result = modifiable(as_string(rb_str_to_str(string)));
  va_list arguments;
  va_copy(arguments, given);
  while (true) {
    const char* at = strchrnul(format, '%');
    result->append({format, at});
    if (*at++ == '\0') break;
    Conversion(at, arguments).append_to(result, arguments);
    format = at;
  }
  va_end(arguments);
  return result;
}

VALUE rb_enc_vsprintf(rb_encoding* encoding, const char* format, va_list arguments) {
  if (encoding && encoding->min_enc_len > 1)
    fail(classes.argument_error, "cannot construct wchar_t based encoding string: ", encoding->name);
  return rb_str_vcatf(rb_enc_str_new(nullptr, 0, encoding), format, arguments);
}
VALUE rb_vsprintf(const char* format, va_list arguments) { return rb_enc_vsprintf(nullptr, format, arguments); }
VALUE rb_sprintf(const char* format, ...) { return FORMATTED(format); }

VALUE rb_enc_sprintf(rb_encoding* encoding, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  VALUE result = rb_enc_vsprintf(encoding, format, arguments);
  va_end(arguments);
  return result;
}

VALUE rb_str_catf(VALUE string, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  VALUE result = rb_str_vcatf(string, format, arguments);
  va_end(arguments);
  return result;
}
