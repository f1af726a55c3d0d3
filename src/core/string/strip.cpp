// Taking white space, or selected characters, off the ends.
#include "core/string/selector.h"
#include "text/ascii.h"

namespace shinku {
namespace {

enum Ends : uint8_t { left_end = 1, right_end = 2, both_ends = 3 };

bool is_blank(uint32_t code) { return code == 0 || ascii::is_space(code); }

template <class Strips>
Result<ByteSpan> strip_ends(String* string, Ends ends, Strips strips) {
  std::string_view text = string->bytes();
  size_t first = 0;
  size_t last = text.size();
  EncodingId encoding = string->encoding();
  bool is_bytewise = has_single_byte_chars(string);
  while ((ends & left_end) && first < last) {
    CodePoint character{uint8_t(text[first]), 1};
    if (!is_bytewise) character = TRY(first_code_point(text.substr(first), encoding));
    if (!strips(character.code)) break;
    first += character.bytes;
  }
  if (ends & right_end) {
    TRY(check_not_dummy(encoding));
    if (string->code_range() == CodeRange::broken) {
      return raise(classes.compatibility_error, "invalid byte sequence in ", encoding_name(encoding));
    }
  }
  while ((ends & right_end) && first < last) {
    size_t start = is_bytewise ? last - 1 : previous_char_start(text, last, encoding);
    if (!strips(is_bytewise ? uint8_t(text[start]) : decode_char(&text[start], last - start, encoding))) break;
    last = start;
  }
  return ByteSpan{first, last - first};
}

Result<ByteSpan> stripped(String* string, Ends ends, Values selectors) {
  if (selectors.empty()) return strip_ends(string, ends, [](uint32_t code) { return is_blank(code); });
  CharSet set;
  TRY(set.intersect(selectors, string));
  return strip_ends(string, ends, [&](uint32_t code) { return set.includes(code); });
}

template <Ends Which>
Value strip(String* self, Rest selectors) {
  return new_substring(self, TRY(stripped(self, Which, selectors)));
}

template <Ends Which>
Value strip_bang(Mutable<String> self, Rest selectors) {
  ByteSpan kept = TRY(stripped(self, Which, selectors));
  TRY(check_mutable(self.value()));
  return keep_in_place(self, kept);
}

}  // namespace

BUILTINS {
  define_method(classes.string, "lstrip", strip<left_end>);
  define_method(classes.string, "lstrip!", strip_bang<left_end>);
  define_method(classes.string, "rstrip", strip<right_end>);
  define_method(classes.string, "rstrip!", strip_bang<right_end>);
  define_method(classes.string, "strip", strip<both_ends>);
  define_method(classes.string, "strip!", strip_bang<both_ends>);
}

}  // namespace shinku
