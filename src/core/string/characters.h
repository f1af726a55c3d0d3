// Between the character indexes that Ruby code uses and byte offsets.
#pragma once

#include <optional>

#include "runtime/values/string.h"

namespace shinku {

// Whether every character is one byte, so that indexes are offsets.
inline bool has_single_byte_chars(String* string) { return string->is_ascii() || is_single_byte(string->encoding()); }

inline size_t char_count(String* string) {
  if (has_single_byte_chars(string)) return string->size();
  return count_chars(string->bytes(), string->encoding(), string->code_range());
}

// Where that character starts, or the size if there are no more characters than that.
inline size_t byte_offset_of(String* string, size_t char_index) {
  if (has_single_byte_chars(string)) return std::min(char_index, string->size());
  return byte_offset_of_char(string->bytes(), char_index, string->encoding(), string->code_range());
}

// How many characters lie before the offset.
inline size_t char_index_of(String* string, size_t byte_offset) {
  if (has_single_byte_chars(string)) return byte_offset;
  return count_chars(string->bytes().substr(0, byte_offset), string->encoding(), string->code_range());
}

// The same for an index that may count from the end. Empty if it lies outside; the end itself is inside.
std::optional<size_t> checked_byte_offset_of(String* string, int64_t char_index);

struct ByteSpan {
  size_t offset;
  size_t count;
};
// The bytes of string[char_index, count], or empty where that is nil.
std::optional<ByteSpan> byte_span_of(String* string, int64_t char_index, int64_t count);

// Raises IndexError unless a character starts at the offset.
Status check_char_boundary(String* string, size_t byte_offset);

// As String#start_with? with one String. Raises if the encodings do not mix.
Result<bool> starts_with(String* string, String* prefix);

}  // namespace shinku
