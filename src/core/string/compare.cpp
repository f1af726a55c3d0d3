// Equality, order and containment.
#include <algorithm>

#include "core/string/case.h"
#include "core/string/edit.h"
#include "core/string/text.h"
#include "runtime/calls/call.h"
#include "runtime/calls/inlined_builtin.h"
#include "runtime/values/hash.h"
#include "text/ascii.h"
#include "text/byte_vector.h"
#include "text/search.h"
#include "text/unicode.h"

namespace shinku {

template <class Number>
static int sign_of_difference(Number left, Number right) {
  return (left > right) - (left < right);
}

// A number that orders texts of one size as their bytes do, for up to eight. Its parts may overlap.
[[gnu::always_inline]] static inline uint64_t ordinal_of(const char* bytes, size_t count) {
  auto four_at = [bytes](size_t offset) -> uint64_t {
    uint32_t word;
    std::memcpy(&word, bytes + offset, sizeof word);
    return __builtin_bswap32(word);
  };
  if (count >= 4) return four_at(0) << 32 | four_at(count - 4);
  return count == 0 ? 0 : uint8_t(bytes[0]) << 16 | uint8_t(bytes[count / 2]) << 8 | uint8_t(bytes[count - 1]);
}

int compare_strings(String* left, String* right) {
  std::string_view first = left->bytes();
  std::string_view second = right->bytes();
  // Most differ within their first bytes, where a call of memcmp would cost more than it does.
  size_t count = std::min({first.size(), second.size(), sizeof(uint64_t)});
  if (int order = sign_of_difference(ordinal_of(first.data(), count), ordinal_of(second.data(), count))) return order;
  int order = first.data() == second.data() ? sign_of_difference(first.size(), second.size()) : first.compare(second);
  if (order != 0) return sign_of_difference(order, 0);
  return strings_comparable(left, right) ? 0 : sign_of_difference(left->encoding(), right->encoding());
}

static Value equal_strings(Text self, Text other) { return Value::boolean(strings_equal(self, other)); }

static Value equal(String* self, Value other) {
  if (auto* string = other.try_as<String>()) return equal_strings({self}, {string});
  if (!TRY(responds_to(other, "to_str"_sym))) return Value::boolean(false);
  return Value::boolean(TRY(values_equal(other, self)));
}

static Value is_eql(String* self, Value other) {
  return Value::boolean(other.is<String>() && strings_equal(self, other.as<String>()));
}

static Value compare(String* self, Value other) {
  String* string = other.is<String>() ? other.as<String>() : TRY(try_coerce_to_string(other));
  if (!string) return call_primitive("string_compare_inversely"_sym, self, other);
  return Value::fixnum(compare_strings(self, string));
}

// What casecmp orders by: an ASCII character in lower case, and the bytes of any other.
static std::string_view take_caseless_char(std::string_view& text, EncodingId encoding, char (&buffer)[4]) {
  std::string_view character = text.substr(0, char_length(text.begin(), text.end(), encoding));
  text.remove_prefix(character.size());
  if (character.size() != size_t(min_char_length(encoding))) return character;
  uint32_t code = decode_char(character.data(), character.size(), encoding);
  if (!ascii::is_upper(code)) return character;
  return {buffer, size_t(encode_char(ascii::to_lower(code), encoding, buffer))};
}

static int compare_ignoring_ascii_case(String* self, String* other, EncodingId encoding) {
  std::string_view left = self->bytes();
  std::string_view right = other->bytes();
  auto is_bytewise = [](String* string) {
    return has_single_byte_chars(string) || (is_utf8(string->encoding()) && string->code_range() == CodeRange::valid);
  };
  if (is_bytewise(self) && is_bytewise(other)) {
    auto lowered = [](const char* at) {
      ByteVector bytes = load_vector(at);
      return bytes | ((bytes >= 'A') & (bytes <= 'Z') & ('a' - 'A'));
    };
    while (std::min(left.size(), right.size()) >= vector_bytes &&
           !has_high_bit(lowered(left.data()) != lowered(right.data()))) {
      left.remove_prefix(vector_bytes);
      right.remove_prefix(vector_bytes);
    }
    for (size_t index = 0; index < std::min(left.size(), right.size()); index++) {
      if (left[index] == right[index]) continue;
      int order = sign_of_difference(ascii::to_lower(uint8_t(left[index])), ascii::to_lower(uint8_t(right[index])));
      if (order != 0) return order;
    }
    return sign_of_difference(left.size(), right.size());
  }
  char left_buffer[4];
  char right_buffer[4];
  while (!left.empty() && !right.empty()) {
    int order =
        take_caseless_char(left, encoding, left_buffer).compare(take_caseless_char(right, encoding, right_buffer));
    if (order != 0) return sign_of_difference(order, 0);
  }
  return sign_of_difference(left.size(), right.size());
}

static Value casecmp(String* self, Value other) {
  String* string = TRY(try_coerce_to_string(other));
  std::optional<EncodingId> encoding = string ? compatible_encoding(self, string) : std::nullopt;
  return encoding ? Value::fixnum(compare_ignoring_ascii_case(self, string, *encoding)) : Value::nil();
}

static Result<String*> folded(String* string) { return with_unicode_case(string, CaseChange::fold, CaseRules::full); }

static Value is_casecmp(String* self, Value other) {
  String* string = TRY(try_coerce_to_string(other));
  if (!string || !compatible_encoding(self, string)) return Value::nil();
  if (self->is_ascii() && string->is_ascii()) {
    return Value::boolean(ascii::equal_ignoring_case(self->bytes(), string->bytes()));
  }
  return Value::boolean(strings_equal(TRY(folded(self)), TRY(folded(string))));
}

static Value includes(String* self, ToStr other) {
  EncodingId encoding = TRY(check_compatible(self, other));
  if (other->code_range() == CodeRange::broken) return Value::boolean(false);
  return Value::boolean(find_substring(self->bytes(), other->bytes(), 0, encoding, self->known_range()) != not_found);
}

static Value is_empty(String* self) { return Value::boolean(self->size() == 0); }

BUILTINS {
  Module* string = classes.string;
  define_method(string, "==", inlined<equal>(), {Intrinsic::string_equal, reads(equal_strings), types::boolean});
  define_method(string, "===", inlined<equal>(), {Intrinsic::string_equal, reads(equal_strings), types::boolean});
  define_method(string, "eql?", is_eql, {Intrinsic::string_equal, reads(equal_strings), types::boolean});
  define_method(string, "hash", builtin_hash);
  define_method(string, "<=>", compare);
  define_method(string, "casecmp", casecmp);
  define_method(string, "casecmp?", is_casecmp);
  define_method(string, "include?", includes);
  define_method(string, "empty?", inlined<is_empty>(), {Intrinsic::is_empty});
  define_primitive("string_casecmp", casecmp);
  define_primitive("string_casecmp?", is_casecmp);
}

}  // namespace shinku
