// Characters: offsets, code points, and the methods that deal in single ones.
#include "core/string/characters.h"

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "core/encoding/encoding.h"
#include "core/string/edit.h"
#include "core/string/text.h"
#include "runtime/calls/inlined_builtin.h"
#include "text/utf8.h"

namespace shinku {

// Empty if there are fewer characters than that.
static std::optional<size_t> offset_from_end(String* string, uint64_t chars) {
  std::string_view bytes = string->bytes();
  if (chars > bytes.size()) return std::nullopt;
  if (!is_utf8(string->encoding()) || string->code_range() != CodeRange::valid) {
    size_t count = char_count(string);
    return chars > count ? std::nullopt : std::optional(byte_offset_of(string, count - chars));
  }
  size_t offset = bytes.size();
  while (chars > 0 && offset > 0) chars -= !utf8::is_continuation(bytes[--offset]);
  return chars > 0 ? std::nullopt : std::optional(offset);
}

std::optional<size_t> checked_byte_offset_of(String* string, int64_t char_index) {
  if (char_index < 0) return offset_from_end(string, -static_cast<uint64_t>(char_index));
  size_t offset = byte_offset_of(string, char_index);
  if (offset == string->size() && static_cast<size_t>(char_index) > char_count(string)) return std::nullopt;
  return offset;
}

std::optional<ByteSpan> byte_span_of(String* string, int64_t char_index, int64_t count) {
  std::optional<size_t> offset = checked_byte_offset_of(string, char_index);
  if (!offset || count < 0) return std::nullopt;
  std::string_view rest = string->bytes();
  rest.remove_prefix(std::min(*offset, rest.size()));
  if (static_cast<size_t>(count) >= rest.size()) return ByteSpan{*offset, rest.size()};
  if (has_single_byte_chars(string)) return ByteSpan{*offset, static_cast<size_t>(count)};
  return ByteSpan{*offset, byte_offset_of_char(rest, count, string->encoding(), string->code_range())};
}

Status check_char_boundary(String* string, size_t byte_offset) {
  if (string->is_ascii() || is_char_boundary(string->bytes(), byte_offset, string->encoding())) return success;
  return raise(classes.index_error, "offset ", byte_offset, " does not land on character boundary");
}

Result<CodePoint> first_code_point(std::string_view text, EncodingId encoding) {
  if (uint8_t(text[0]) < 0x80 && is_ascii_compatible(encoding)) return CodePoint{uint8_t(text[0]), 1};
  CharLength length = precise_char_length(text.begin(), text.end(), encoding);
  if (!length.is_valid()) return raise_invalid_bytes(encoding);
  return CodePoint{decode_char(text.data(), length.bytes, encoding), length.bytes};
}

Result<String*> string_from_code_point(int64_t code, EncodingId encoding) {
  int64_t largest = is_utf8(encoding) ? utf8::max_code : (int64_t{1} << 8 * std::min(max_char_length(encoding), 4)) - 1;
  if (code < 0 || code > largest) return raise(classes.range_error, code, " out of char range");
  EncodedChar bytes(code, encoding);
  if (bytes.size() > 0) return new_string(bytes, encoding);
  char digits[16];
  std::snprintf(digits, sizeof digits, "%X", static_cast<uint32_t>(code));
  return raise(classes.range_error, "invalid codepoint 0x", digits, " in ", encoding_name(encoding));
}

void fill_with(char* bytes, size_t size, std::string_view pattern) {
  if (size == 0) return;
  if (pattern.size() == 1) {
    std::memset(bytes, pattern[0], size);
    return;
  }
  size_t filled = pattern.copy(bytes, size);
  for (; filled < size; filled *= 2) std::memcpy(bytes + filled, bytes, std::min(filled, size - filled));
}

static Value length(String* self) { return Value::fixnum(char_count(self)); }

static Value ascii_ord(String* self) {
  std::string_view bytes = self->bytes();
  bool is_ascii = !bytes.empty() && uint8_t(bytes[0]) < 0x80 && is_ascii_compatible(self->encoding());
  return is_ascii ? Value::fixnum(bytes[0]) : Value::undefined();
}

static Value ord(String* self) {
  if (Value code = ascii_ord(self); !code.is_undefined()) return code;
  std::string_view bytes = self->bytes();
  if (bytes.empty()) return raise(classes.argument_error, "empty string");
  return Value::fixnum(TRY(first_code_point(bytes, self->encoding())).code);
}

static Value chr(String* self) { return new_substring(self, 0, byte_offset_of(self, 1)); }

static Value reverse(String* self) {
  std::string_view bytes = self->bytes();
  CodeRange range = self->code_range();
  String* result = new_blank_string(bytes.size(), self->encoding(), range == CodeRange::broken ? CodeRange{} : range);
  if (has_single_byte_chars(self)) {
    char* out = result->data;
    for (uint64_t word; bytes.size() >= sizeof word; out += sizeof word, bytes.remove_suffix(sizeof word)) {
      std::memcpy(&word, bytes.end() - sizeof word, sizeof word);
      word = __builtin_bswap64(word);
      std::memcpy(out, &word, sizeof word);
    }
    std::reverse_copy(bytes.begin(), bytes.end(), out);
    return result;
  }
  char* out = result->data + bytes.size();
  for (const char* at = bytes.begin(); at < bytes.end();) {
    int size = char_length(at, bytes.end(), result->encoding());
    out -= size;
    std::copy_n(at, size, out);
    at += size;
  }
  return result;
}

static Value reverse_bang(Mutable<String> self) { return changed_in_place(self, reverse(self).as<String>()); }

BUILTINS {
  define_method(classes.string, "length", inlined<length>(), {Intrinsic::string_length, reads(length), types::fixnum});
  define_method(classes.string, "size", inlined<length>(), {Intrinsic::string_length, reads(length), types::fixnum});
  define_method(classes.string, "ord", ord, {Intrinsic::string_ord, reads(ascii_ord).or_declines(), types::fixnum});
  define_method(classes.string, "chr", chr);
  define_method(classes.string, "reverse", reverse);
  define_method(classes.string, "reverse!", reverse_bang);
  define_primitive("string_length", inlined<length>(), {Intrinsic::string_length, reads(length), types::fixnum});
}

}  // namespace shinku
