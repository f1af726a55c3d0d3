// Encodings, and how each one divides bytes into characters.
//
// Where text is broken, a "character" is what String takes for one: a valid sequence, or else the shortest unit of the
// encoding (one byte, or two or four in UTF-16 and UTF-32).
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace shinku {

enum class EncodingId : uint8_t {
#define ENCODING(id, ...) id,
#include "text/encodings.def"
};

// `ascii` needs an ASCII-compatible encoding: empty UTF-16 text is `valid`.
enum class CodeRange : uint8_t { unknown, ascii, valid, broken };

// Encodings of one family divide bytes into characters in the same way. The Unicode ones come last.
enum class EncodingFamily : uint8_t {
  single_byte,
  ascii,
  euc_jp,
  euc_kr,
  euc_tw,
  shift_jis,
  big5,
  cp949,
  gbk,
  gb18030,
  emacs_mule,
  utf_8,
  cesu_8,
  utf_16be,
  utf_16le,
  utf_32be,
  utf_32le,
};

enum class EncodingKind : uint8_t { dummy, ascii_compatible, wide };

struct EncodingTraits {
  EncodingFamily family;
  EncodingKind kind;
};

inline constexpr size_t most_encodings = 256;
// Only so many can be those of text, as a String keeps its encoding in seven bits.
inline constexpr size_t most_text_encodings = 127;

// The rows that are left over describe the dummy encodings that are added later.
inline constexpr EncodingTraits encoding_traits[most_encodings] = {
#define ENCODING(id, name, aliases, family, kind) {EncodingFamily::family, EncodingKind::kind},
#include "text/encodings.def"
};
inline constexpr EncodingId built_in_encodings[] = {
#define ENCODING(id, ...) EncodingId::id,
#include "text/encodings.def"
};
inline constexpr size_t encoding_count = sizeof built_in_encodings / sizeof *built_in_encodings;
inline constexpr int max_char_bytes = 6;  // A surrogate pair in CESU-8.

constexpr EncodingFamily family_of(EncodingId id) { return encoding_traits[size_t(id)].family; }
constexpr bool is_ascii_compatible(EncodingId id) {
  return encoding_traits[size_t(id)].kind == EncodingKind::ascii_compatible;
}
constexpr bool is_dummy(EncodingId id) { return encoding_traits[size_t(id)].kind == EncodingKind::dummy; }
constexpr bool is_single_byte(EncodingId id) { return family_of(id) <= EncodingFamily::ascii; }
constexpr bool is_unicode(EncodingId id) { return family_of(id) >= EncodingFamily::utf_8; }
constexpr bool is_utf8(EncodingId id) { return family_of(id) == EncodingFamily::utf_8; }
constexpr int min_char_length(EncodingId id) {
  return family_of(id) >= EncodingFamily::utf_32be ? 4 : family_of(id) >= EncodingFamily::utf_16be ? 2 : 1;
}
int max_char_length(EncodingId);

// These views are followed by a NUL byte.
std::string_view encoding_name(EncodingId);
std::string_view encoding_aliases(EncodingId);  // Separated by spaces.
// By name or alias, ignoring case. "locale", "external", "filesystem" and "internal" are the caller's to resolve.
std::optional<EncodingId> find_encoding(std::string_view name);
// Empty if there are too many. Only one thread may call it at a time.
std::optional<EncodingId> add_dummy_encoding(std::string_view name);
size_t known_encoding_count();

size_t ascii_prefix_length(std::string_view);
inline bool is_ascii(std::string_view text) { return ascii_prefix_length(text) == text.size(); }
size_t valid_prefix_length(std::string_view, EncodingId);
CodeRange scan_code_range(std::string_view, EncodingId);

struct CharLength {
  enum Status : uint8_t { valid, invalid, incomplete } status;
  // The character's length. Otherwise the longest run, of one unit at least, that could have begun a character: what
  // String#scrub replaces at once. An incomplete character reaches the end of the text.
  uint8_t bytes;

  [[nodiscard]] bool is_valid() const { return status == valid; }
};

// The functions that take `at` and `end` need at < end.
CharLength precise_char_length(const char* at, const char* end, EncodingId);
int multibyte_char_length(const char* at, const char* end, EncodingId);
inline int char_length(const char* at, const char* end, EncodingId id) {
  return uint8_t(*at) < 0x80 && is_ascii_compatible(id) ? 1 : multibyte_char_length(at, end, id);
}

// The code point of a valid character of `length` bytes. Outside Unicode it is those bytes as a big-endian number.
uint32_t decode_char(const char* at, int length, EncodingId);
// Writes up to max_char_bytes. Returns their number, or 0 if the encoding has no such character.
int encode_char(uint32_t code, EncodingId, char* out);

// A known code range makes these faster; `unknown` is always safe.
size_t count_chars(std::string_view, EncodingId, CodeRange = CodeRange::unknown);
// Where the character of that index starts, or the text's size if there are no more characters than that.
size_t byte_offset_of_char(std::string_view, size_t char_index, EncodingId, CodeRange = CodeRange::unknown);

// Where the character that holds the byte at `byte_offset` starts. The text's size counts as a start.
size_t char_start(std::string_view, size_t byte_offset, EncodingId);
inline bool is_char_boundary(std::string_view text, size_t byte_offset, EncodingId id) {
  return is_single_byte(id) || char_start(text, byte_offset, id) == byte_offset;
}
// Needs byte_offset > 0.
inline size_t previous_char_start(std::string_view text, size_t byte_offset, EncodingId id) {
  return char_start(text, byte_offset - 1, id);
}

}  // namespace shinku
