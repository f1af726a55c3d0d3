// Kernel#format and String#%: reading the directives and finding their arguments.
#include <algorithm>
#include <climits>

#include "core/encoding/encoding.h"
#include "core/numeric/coercion.h"
#include "core/string/edit.h"
#include "core/string/format_number.h"
#include "core/string/text.h"
#include "runtime/modules/variables.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "text/ascii.h"

namespace shinku {
namespace {

template <class... Parts>
Unwind fail(const Parts&... parts) {
  return raise(classes.argument_error, parts...);
}

// A format takes its arguments in order, by number or by name, and may not mix these.
class FormatArguments {
 public:
  explicit FormatArguments(Values values) : values_(values) {}

  Value next() {
    if (style_ == Style::numbered) return fail("unnumbered(", taken_ + 1, ") mixed with numbered");
    if (style_ == Style::named) return fail("unnumbered(", taken_ + 1, ") mixed with named");
    return at(taken_++);
  }

  Value numbered(int number) {
    if (taken_ > 0) return fail("numbered(", number, ") after unnumbered(", taken_, ")");
    if (style_ == Style::named) return fail("numbered(", number, ") after named");
    if (number < 1) return fail("invalid index - ", number, "$");
    style_ = Style::numbered;
    return at(number - 1);
  }

  // The reference includes its brackets.
  Value named(String* reference) {
    if (taken_ > 0) return fail("named", reference, " after unnumbered(", taken_, ")");
    if (style_ == Style::numbered) return fail("named", reference, " after numbered");
    style_ = Style::named;
    if (!hash_ && values_.size() == 1) hash_ = TRY(try_coerce_to_hash(values_[0]));
    if (!hash_) return fail("one hash required");
    Value key = TRY(string_to_symbol(new_substring(reference, 1, reference->size() - 2)));
    Value value = TRY(hash_->find(key));
    if (!value.is_undefined()) return value;
    value = TRY(hash_->fetch_or_default(key));
    return value.is_nil() ? call_primitive("raise_format_key"_sym, hash_, key, reference) : value;
  }

  [[nodiscard]] Status check_all_used() const {
    if (style_ != Style::ordered || taken_ >= values_.size()) return success;
    if (values_.size() == 1 && values_[0].is<Hash>()) return success;
    constexpr std::string_view message = "too many arguments for format string";
    if (TRY(read_global(global_named("$DEBUG"_sym))).is_truthy()) return fail(message);
    return warn(WarningLevel::verbose, {message});
  }

 private:
  enum class Style : uint8_t { ordered, numbered, named };

  [[nodiscard]] Value at(size_t index) const {
    return index < values_.size() ? values_[index] : fail("too few arguments");
  }

  Values values_;
  size_t taken_ = 0;
  Style style_ = Style::ordered;
  Hash* hash_ = nullptr;
};

class Formatter {
 public:
  Formatter(String* format, Values arguments)
      : rest_(format->bytes()),
        encoding_(format->encoding()),
        arguments_(arguments),
        out_(new_string_with_capacity(rest_.size() + 16 * arguments.size(), encoding_)) {}

  Value run() {
    while (true) {
      std::string_view literal = rest_.substr(0, rest_.find('%'));
      out_->append(literal);
      rest_.remove_prefix(literal.size());
      if (!take('%')) break;
      if (rest_.empty()) return fail("incomplete format specifier; use %% (double %) instead");
      TRY(read_directive());
      TRY(check_string_growth(out_, out_->size() + std::max({specification_.width, specification_.precision, 0})));
      TRY(convert());
    }
    TRY(arguments_.check_all_used());
    return out_;
  }

 private:
  bool take(char expected) {
    if (!rest_.starts_with(expected)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  Result<int> read_number(std::string_view meaning) {
    int64_t number = 0;
    for (; !rest_.empty() && ascii::is_digit(rest_[0]); rest_.remove_prefix(1)) {
      number = number * 10 + (rest_[0] - '0');
      if (number > INT_MAX) return fail(meaning, " too big");
    }
    if (rest_.empty()) return fail("malformed format string - %*[0-9]");
    return static_cast<int>(number);
  }

  // After an asterisk.
  Result<int> read_number_argument(std::string_view meaning) {
    std::string_view start = rest_;
    int index = TRY(read_number(meaning));
    bool is_numbered = take('$');
    if (!is_numbered) rest_ = start;
    return coerce_to_int32(TRY(is_numbered ? arguments_.numbered(index) : arguments_.next()));
  }

  Status set_flag(char flag) {
    if (specification_.width >= 0) return fail("flag after width");
    if (has_precision_) return fail("flag after precision");
    specification_.aligns_left |= flag == '-';
    specification_.pads_with_zeros |= flag == '0';
    specification_.is_alternate |= flag == '#';
    if (flag == '+' || (flag == ' ' && !specification_.positive_sign)) specification_.positive_sign = flag;
    return success;
  }

  Status check_width_may_follow() const {
    if (specification_.width >= 0) return fail("width given twice");
    return has_precision_ ? Status(fail("width after precision")) : success;
  }

  Status read_width_argument() {
    TRY(check_width_may_follow());
    int width = TRY(read_number_argument("width"));
    if (width == INT_MIN) return fail("width too big");
    specification_.aligns_left |= width < 0;
    specification_.width = std::abs(width);
    return success;
  }

  Status read_width_or_position() {
    int number = TRY(read_number("width"));
    if (take('$')) {
      if (!value_.is_undefined()) return fail("value given twice - ", number, "$");
      value_ = TRY(arguments_.numbered(number));
    } else {
      TRY(check_width_may_follow());
      specification_.width = number;
    }
    return success;
  }

  Status read_precision() {
    if (has_precision_) return fail("precision given twice");
    has_precision_ = true;
    specification_.precision = std::max(TRY(take('*') ? read_number_argument("prec") : read_number("precision")), -1);
    return success;
  }

  Status read_name(char closer) {
    size_t size = 0;
    while (size < rest_.size() && rest_[size] != closer) size += char_length(&rest_[size], rest_.end(), encoding_);
    if (size >= rest_.size()) return fail("malformed name - unmatched parenthesis");
    String* reference = new_string(rest_.substr(0, size + 1), encoding_);
    rest_.remove_prefix(size + 1);
    if (name_) return fail("named", reference, " after <", new_substring(name_, 1, name_->size() - 2), ">");
    value_ = TRY(arguments_.named(name_ = reference));
    return success;
  }

  Status read_directive() {
    specification_ = {};
    value_ = Value::undefined();
    name_ = nullptr;
    has_precision_ = false;
    for (bool is_bare = true;; is_bare = false) {
      char next = rest_.empty() ? '\0' : rest_[0];
      if (next == '<' || next == '{') {
        TRY(read_name(next == '<' ? '>' : '}'));
        specification_.conversion = 's';
        if (next == '{') return success;
      } else if (next != '0' && ascii::is_digit(next)) {
        TRY(read_width_or_position());
      } else if (take('*')) {
        TRY(read_width_argument());
      } else if (take('.')) {
        TRY(read_precision());
      } else if (take(' ') || take('#') || take('+') || take('-') || take('0')) {
        TRY(set_flag(next));
      } else {
        if (next == '%' && !is_bare && value_.is_undefined()) return fail("invalid format character - %");
        specification_.conversion = next;
        take(next);
        return success;
      }
    }
  }

  Value argument() { return value_.is_undefined() ? arguments_.next() : value_; }

  Status convert() {
    switch (char conversion = specification_.conversion) {
      case '%': out_->append("%"); return success;
      case 's': return append_text(TRY(stringify(TRY(argument()))));
      case 'p': return append_text(TRY(inspect(TRY(argument()))));
      case 'c': return append_character(TRY(argument()));
      default:
        if (std::string_view("diuoxXbB").find(conversion) != std::string_view::npos) {
          return format_integer(out_, specification_, TRY(argument()));
        }
        if (std::string_view("feEgGaA").find(conversion) != std::string_view::npos) {
          return format_float(out_, specification_, TRY(argument()));
        }
        if (!ascii::is_print(conversion)) return fail("malformed format string");
        return fail("malformed format string - %", std::string_view(&conversion, 1));
    }
  }

  Status append_text(String* text) {
    if (specification_.precision >= 0) text = new_substring(text, 0, byte_offset_of(text, specification_.precision));
    int64_t spare = specification_.width > 0 ? specification_.width - static_cast<int64_t>(char_count(text)) : 0;
    if (!specification_.aligns_left) append_repeated(out_, ' ', spare);
    TRY(append_string(out_, text));
    if (specification_.aligns_left) append_repeated(out_, ' ', spare);
    return success;
  }

  Status append_character(Value value) {
    specification_.precision = 1;
    if (String* text = TRY(try_coerce_to_string(value))) return append_text(text);
    int64_t code = TRY(coerce_to_int32(value));
    EncodingId encoding = out_->encoding();
    if (encoding == EncodingId::us_ascii && code >= 0x80) encoding = EncodingId::binary;
    if (code < 0 || (!is_single_byte(encoding) && EncodedChar(code, encoding).size() == 0)) {
      return fail("invalid character");
    }
    return append_text(TRY(string_from_code_point(code, encoding)));
  }

  std::string_view rest_;
  EncodingId encoding_;
  FormatArguments arguments_;
  String* out_;

  // The directive at hand.
  FormatSpecification specification_;
  Value value_ = Value::undefined();
  String* name_ = nullptr;
  bool has_precision_ = false;
};

Value format(Value, Rest arguments) {
  if (arguments.empty()) return fail("too few arguments");
  return format_string(TRY(coerce_to_string(arguments[0])), arguments.subspan(1));
}

Value modulo(String* self, Value argument) {
  Array* arguments = TRY(try_coerce_to_array(argument));
  return format_string(self, arguments ? new_array(arguments->elements())->elements() : Values(&argument, 1));
}

}  // namespace

Value format_string(String* format, Values arguments) {
  TRY(check_ascii_compatible(format->encoding()));
  // Converting an argument may run code that changes the format.
  return Formatter(format->is_frozen() ? format : copy_string(format), arguments).run();
}

BUILTINS {
  define_module_function(classes.kernel, "format", format);
  define_module_function(classes.kernel, "sprintf", format);
  define_method(classes.string, "%", modulo);
}

}  // namespace shinku
