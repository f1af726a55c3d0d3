// What String's own files share: the two forms of a changing method, and small tools for building text.
#pragma once

#include "core/string/characters.h"
#include "runtime/calls/builtin.h"

namespace shinku {

// A change gives its result, or null if there was nothing to change. These make `name` and `name!` of that.
inline Value changed_copy(String* self, String* changed) { return changed ? changed : copy_string(self); }
inline Value changed_in_place(String* self, String* changed) {
  if (!changed) return Value::nil();
  self->replace(changed);
  return self;
}

inline String* new_substring(String* string, ByteSpan span) { return new_substring(string, span.offset, span.count); }

// For a change that only takes bytes off the ends.
Value keep_in_place(String* self, ByteSpan kept);

// For leaves: as check_mutable, but false, having done nothing, where that would raise, warn or wait.
bool try_checking_mutable_slowly(String* string);
inline bool try_checking_mutable(String* string) {
  return !needs_closer_check(string) || try_checking_mutable_slowly(string);
}

// Raises Encoding::CompatibilityError for a dummy encoding, whose characters are unknown.
Status check_not_dummy(EncodingId encoding);

// The argument, or else $/. Null for nil.
Result<String*> line_separator(Optional<Value> argument);
// The text without one LF or CR LF at its end.
std::string_view without_newline(std::string_view text, EncodingId encoding);

struct CodePoint {
  uint32_t code;
  int bytes;
};
// The character at the start of the text, which is not empty. Raises if it is broken.
Result<CodePoint> first_code_point(std::string_view text, EncodingId encoding);

// A character that the encoding has, as bytes.
class EncodedChar {
 public:
  EncodedChar(uint32_t code, EncodingId encoding) : size_(encode_char(code, encoding, bytes_)) {}
  operator std::string_view() const { return {bytes_, size_}; }
  [[nodiscard]] size_t size() const { return size_; }

 private:
  char bytes_[max_char_bytes];
  size_t size_;
};

// Fills the bytes with the pattern, over and over. The last copy may be cut short.
void fill_with(char* bytes, size_t size, std::string_view pattern);

// Puts other in the place of those bytes and settles the encoding, or raises. It checks for frozen.
Status replace_span(String* string, ByteSpan span, String* other);

// Which of `size` positions a Range selects. Outside them it is empty, or with `raises` a RangeError.
Result<std::optional<ByteSpan>> positions_of_range(Range* range, size_t size, bool raises);

// After a block that must not have changed the String's size.
inline Status check_unresized(String* string, size_t byte_count) {
  if (string->size() != byte_count) return raise(classes.runtime_error, "string modified");
  return success;
}

}  // namespace shinku
