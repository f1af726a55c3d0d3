// How a String is stored: flat bytes with an encoding and a cached code range. Short ones are inline, and literals and
// long tails share their bytes until one is written to. Only this file's functions, the JIT and C extensions touch the
// fields. The functions claim it, but never check for frozen or run Ruby.
#pragma once

#include "runtime/objects/buffer.h"
#include "text/encoding.h"

namespace shinku {

// Its marks, its flags and its first two fields are CRuby's.
struct String : CellOf<CellType::string, Basic> {
  enum : uint8_t {
    borrowed_mark = 0x10,     // Others may see these bytes, so copy them before writing.
    indirect_mark = 0x20,     // Always set. It sends extensions to `data`.
    chilled_mark = 0x40,      // Changing it warns.
    from_symbol_mark = 0x80,  // With chilled_mark: it came from Symbol#to_s.
    chilled_marks = chilled_mark | from_symbol_mark,
  };
  static constexpr int range_shift = 4;
  static constexpr int encoding_shift = 6;
  enum : uint16_t {
    size_class_flags = 0xf,  // Of its cell.
    range_flags = 3 << range_shift,
    encoding_flags = 0x7f << encoding_shift,
    locked_flag = 0x4000,  // Changing it raises. It comes with chilled_mark, which makes every change look here.
  };
  static constexpr uint16_t ascii_utf8_flags =
      static_cast<int>(EncodingId::utf_8) << encoding_shift | static_cast<int>(CodeRange::ascii) << range_shift;
  static constexpr size_t max_size = heap::largest_size - 64;

  size_t length;
  char* data;  // Inline, inside another cell, or static. A NUL follows.

  union {
    size_t capacity;        // From data on and before the NUL, when the bytes are its own and not inline.
    char inline_bytes[16];  // As long as the cell allows.
  };

  [[nodiscard]] size_t size() const { return bytes().size(); }
  // Safe to read for as long as it is held, though stale once Ruby code has run.
  [[nodiscard]] std::string_view bytes() const {
    claim(this, Access::read);
    return {data, length};
  }
  [[nodiscard]] EncodingId encoding() const {
    claim(this, Access::read);
    return known_encoding();
  }
  CodeRange code_range() {
    claim(this, Access::read);
    return known_range() != CodeRange::unknown ? known_range() : scan();
  }
  bool is_ascii() { return code_range() == CodeRange::ascii; }
  [[nodiscard]] const char* c_string() const { return bytes().data(); }

  // These two claim nothing.
  [[nodiscard]] EncodingId known_encoding() const { return EncodingId((flags & encoding_flags) >> encoding_shift); }
  [[nodiscard]] CodeRange known_range() const { return CodeRange((flags & range_flags) >> range_shift); }

  void set_encoding(EncodingId encoding);
  // These take bytes as they are, whatever their encoding. The bytes may be its own.
  void append(std::string_view bytes);
  // The same when the caller knows the code range that results.
  void append(std::string_view bytes, CodeRange resulting_range);
  void splice(size_t byte_offset, size_t byte_count, std::string_view bytes);
  void set_byte(size_t byte_offset, char byte);
  void resize(size_t size);  // New bytes are zero.
  void reserve(size_t size);
  // Takes the other's bytes and encoding.
  void replace(String* other);
  // For filling in place, as read(2) does. It forgets the code range.
  char* writable_bytes();
  // For appending an unknown amount in place: room for this many bytes after the end, which hold anything.
  char* spare_room(size_t count);
  // Must follow once that is written to. It appends so many of those bytes, and gives back much room that is left.
  void commit_spare_room(size_t count);

  // Tells it what a scan would find, when the caller knows.
  void assume_code_range(CodeRange range) { flags = (flags & ~range_flags) | static_cast<int>(range) << range_shift; }

  CodeRange scan();
};

String* new_string(std::string_view bytes = {}, EncodingId encoding = EncodingId::utf_8);
// The bytes and the one after them are static, or in a cell and never changed. It copies them unless that is a NUL.
String* new_borrowed_string(std::string_view bytes, EncodingId encoding);
// A plain, unfrozen String of the same text.
String* copy_string(String* string);
String* new_substring(String* string, size_t byte_offset, size_t byte_count);
// The same for the one byte at an offset that lies inside.
String* new_char_at(String* string, size_t byte_offset);
Value allocate_string(Module* klass);
// The one frozen String of this text, as String#-@ gives it.
String* deduplicate(String* string);
// The one that it would give, or null if it has none yet.
String* find_deduplicated(std::string_view bytes, EncodingId encoding);
// Raises unless a String can be this long.
Status check_string_size(size_t size);
// The same for one that is about to grow to this size. It asks the heap only if the String lacks the room.
Status check_string_growth(const String* string, size_t size);

// Of this size, for the caller to fill through `data` before anything else sees it. The bytes start as zero.
String* new_blank_string(size_t size, EncodingId encoding, CodeRange range = CodeRange::unknown);
// Empty, with room for this many bytes.
String* new_string_with_capacity(size_t capacity, EncodingId encoding);

// As messages show it: "BINARY (ASCII-8BIT)" for binary, otherwise the name.
std::string_view encoding_display_name(EncodingId id);
// The encoding that the two have when joined, as Encoding.compatible? gives it.
std::optional<EncodingId> compatible_encoding(String* left, String* right);
// The same, or Encoding::CompatibilityError.
Result<EncodingId> check_compatible(String* left, String* right);
// Whether equal bytes would make them equal Strings.
bool strings_comparable(String* left, String* right);
bool strings_equal(String* left, String* right);
// As String#<< with a String: it settles the encoding, or raises.
Status append_string(String* string, String* other);
// The same, but where that might raise it does nothing, and returns false.
bool try_appending(String* string, String* other);
// A new UTF-8 String of these Strings and fixnums. Null unless it is short, and they are all valid UTF-8 or ASCII.
String* try_joining_utf8(Values parts, String* separator);
// A new String of these Strings, starting out in this encoding.
Value concatenate(Values parts, EncodingId encoding);

}  // namespace shinku
