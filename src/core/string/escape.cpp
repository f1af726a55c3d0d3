// Strings as literals: inspect, dump and undump.
#include <algorithm>
#include <bit>

#include "core/encoding/encoding.h"
#include "core/string/edit.h"
#include "core/string/scratch.h"
#include "core/string/text.h"
#include "text/ascii.h"
#include "text/unicode.h"
#include "text/utf8.h"

namespace shinku {
namespace {

constexpr std::string_view control_chars = "\n\r\t\f\v\b\a\x1b";
constexpr std::string_view control_letters = "nrtfvbae";
constexpr std::string_view encoding_call = ".force_encoding(\"";

bool starts_interpolation(uint32_t code) { return code == '{' || code == '$' || code == '@'; }

// What follows the backslash in a two-character escape, or zero.
char short_escape(uint32_t code, uint32_t next_code) {
  if (code == '"' || code == '\\' || (code == '#' && starts_interpolation(next_code))) return static_cast<char>(code);
  size_t index = code < ' ' ? control_chars.find(static_cast<char>(code)) : std::string_view::npos;
  return index == std::string_view::npos ? '\0' : control_letters[index];
}

template <class Text>
void append_numeric_escape(Text& out, uint32_t code, bool as_unicode) {
  int usual_digits = as_unicode ? 4 : 2;
  int digits = std::max<int>((std::bit_width(code) + 3) / 4, usual_digits);
  char text[16] = {'\\', as_unicode ? 'u' : 'x', '{'};
  char* end = text + (digits > usual_digits ? 3 : 2);
  for (int shift = (digits - 1) * 4; shift >= 0; shift -= 4) *end++ = "0123456789ABCDEF"[code >> shift & 15];
  if (digits > usual_digits) *end++ = '}';
  out += std::string_view(text, end);
}

uint32_t peek_code(const char* at, const char* end, EncodingId encoding) {
  if (at == end) return 0;
  CharLength length = precise_char_length(at, end, encoding);
  return length.is_valid() ? decode_char(at, length.bytes, encoding) : 0;
}

bool needs_no_escape(uint8_t byte) { return ascii::is_print(byte) && byte != '"' && byte != '\\' && byte != '#'; }

// Copies the bytes up to the first that may need an escape, and returns where that is.
template <class Text>
const char* copy_plain_bytes(Text& out, const char* at, const char* end) {
  const char* stop = std::find_if_not(at, end, [](char byte) { return needs_no_escape(byte); });
  out += std::string_view(at, stop);
  return stop;
}

template <class Text>
void write_inspected(Text& out, String* string, EncodingId result_encoding) {
  std::string_view text = string->bytes();
  EncodingId encoding = string->encoding();
  out.reserve(text.size() + 2);
  out += '"';
  for (const char* at = text.begin(); at < text.end();) {
    if (needs_no_escape(*at) && is_ascii_compatible(encoding)) {
      at = copy_plain_bytes(out, at, text.end());
      continue;
    }
    CharLength length = precise_char_length(at, text.end(), encoding);
    if (!length.is_valid()) {
      const char* end = std::min(at + min_char_length(encoding), text.end());
      while (at < end) append_numeric_escape(out, uint8_t(*at++), false);
      continue;
    }
    std::string_view bytes(at, length.bytes);
    uint32_t code = decode_char(at, length.bytes, encoding);
    at += length.bytes;
    bool knows_ascii = is_ascii_compatible(encoding) || is_unicode(encoding);
    constexpr uint32_t next_line = 0x85;  // Printable in Unicode's terms, but it breaks the line.
    char letter = short_escape(code, code == '#' && knows_ascii ? peek_code(at, text.end(), encoding) : 0);
    if (letter && (knows_ascii || !ascii::is_print(code))) {
      out += '\\';
      out += letter;
    } else if (knows_ascii && ascii::is_print(code)) {
      out += static_cast<char>(code);
    } else if (encoding == result_encoding && is_printable(code, encoding) &&
               !(is_unicode(encoding) && code == next_line)) {
      out += bytes;
    } else {
      append_numeric_escape(out, code, is_unicode(encoding));
    }
  }
  out += '"';
}

Value inspect_method(String* self) {
  ScratchText out;
  EncodingId encoding = inspect_encoding();
  write_inspected(out, self, encoding);
  return TRY(out.to_string(encoding));
}

Value dump(String* self) {
  std::string_view text = self->bytes();
  EncodingId encoding = self->encoding();
  ScratchText out;
  out += '"';
  for (const char* at = text.begin(); (at = copy_plain_bytes(out, at, text.end())) < text.end(); at++) {
    auto byte = uint8_t(*at);
    CharLength length = utf8::measure(at, text.end());
    if (char letter = short_escape(byte, at + 1 < text.end() ? at[1] : 0)) {
      out += '\\';
      out += letter;
    } else if (ascii::is_print(byte)) {
      out += *at;
    } else if (encoding == EncodingId::utf_8 && length.is_valid() && length.bytes > 1) {
      append_numeric_escape(out, utf8::decode(at, length.bytes), true);
      at += length.bytes - 1;
    } else {
      append_numeric_escape(out, byte, false);
    }
  }
  out += '"';
  if (is_ascii_compatible(encoding)) return TRY(out.to_string(encoding));
  out += std::string(".dup").append(encoding_call).append(encoding_name(encoding)) + "\")";
  return TRY(out.to_string(EncodingId::binary));
}

class Undumper {
 public:
  explicit Undumper(String* dumped) : text_(dumped->bytes()), encoding_(dumped->encoding()) {}

  Value read() {
    if (text_.size() < 2 || !take("\"")) return raise_malformed();
    while (!take("\"")) {
      if (text_.empty()) return fail("unterminated dumped string");
      if (take("\\")) {
        TRY(read_escape());
      } else {
        out_ += take_byte();
      }
    }
    if (!text_.empty()) TRY(read_encoding());
    return new_string(out_, encoding_);
  }

 private:
  static Unwind fail(std::string_view message) { return raise(classes.runtime_error, message); }
  static Unwind raise_malformed() {
    return fail(R"(invalid dumped string; not wrapped with '"' nor '"...".force_encoding("...")' form)");
  }

  bool take(std::string_view prefix) {
    if (!text_.starts_with(prefix)) return false;
    text_.remove_prefix(prefix.size());
    return true;
  }

  char take_byte() {
    text_.remove_prefix(1);
    return text_.data()[-1];
  }

  std::optional<uint32_t> take_hex(size_t least_digits, size_t most_digits) {
    uint32_t number = 0;
    size_t count = 0;
    for (; count < most_digits && !text_.empty() && ascii::digit_value(text_[0]) < 16; count++) {
      number = number << 4 | ascii::digit_value(take_byte());
    }
    return count < least_digits ? std::nullopt : std::optional(number);
  }

  Status read_escape() {
    if (text_.empty()) return fail("invalid escape");
    char letter = take_byte();
    if (letter == 'u') return read_unicode_escape();
    if (letter == 'x') {
      std::optional<uint32_t> byte = take_hex(2, 2);
      if (!byte) return fail("invalid hex escape");
      out_ += static_cast<char>(*byte);
      has_hex_ |= *byte >= 0x80;
      return check_not_mixed();
    }
    size_t control = control_letters.find(letter);
    if (control == std::string_view::npos && letter != '\\' && letter != '"' && letter != '#') out_ += '\\';
    out_ += control == std::string_view::npos ? letter : control_chars[control];
    return success;
  }

  Status read_unicode_escape() {
    has_unicode_ = true;
    encoding_ = EncodingId::utf_8;
    TRY(check_not_mixed());
    if (!take("{")) return add_code_point(take_hex(4, 4));
    while (!take("}")) {
      if (text_.empty()) return fail("unterminated Unicode escape");
      if (ascii::is_space(text_[0])) {
        take_byte();
        continue;
      }
      size_t before = text_.size();
      std::optional<uint32_t> code = take_hex(1, 7);
      TRY(add_code_point(before - text_.size() > 6 ? std::nullopt : code));
    }
    return success;
  }

  Status add_code_point(std::optional<uint32_t> code) {
    if (!code) return fail("invalid Unicode escape");
    if (*code > utf8::max_code) return fail("invalid Unicode codepoint (too large)");
    if (utf8::is_surrogate(*code)) return fail("invalid Unicode codepoint");
    out_ += EncodedChar(*code, EncodingId::utf_8);
    return success;
  }

  Status check_not_mixed() const {
    return has_hex_ && has_unicode_ ? Status(fail("hex escape and Unicode escape are mixed")) : success;
  }

  Status read_encoding() {
    take(".dup");
    if (!take(encoding_call)) return raise_malformed();
    if (has_unicode_) return fail("dumped string contained Unicode escape but used force_encoding");
    std::string_view name = text_.substr(0, text_.find('"'));
    if (text_.substr(name.size()) != "\")") return raise_malformed();
    std::optional<EncodingId> encoding = find_encoding(name);
    if (!encoding) return fail("dumped string has unknown encoding name");
    encoding_ = *encoding;
    return success;
  }

  std::string_view text_;
  EncodingId encoding_;
  std::string out_;
  bool has_hex_ = false;
  bool has_unicode_ = false;
};

Value undump(String* self) {
  TRY(check_ascii_compatible(self->encoding()));
  if (!self->is_ascii()) return raise(classes.runtime_error, "non-ASCII character detected");
  if (self->bytes().find('\0') != std::string_view::npos)
    return raise(classes.runtime_error, "string contains null byte");
  return Undumper(self).read();
}

}  // namespace

String* inspect_string(String* string) {
  std::string out;
  write_inspected(out, string, inspect_encoding());
  return new_string(out, inspect_encoding());
}

BUILTINS {
  define_method(classes.string, "inspect", inspect_method);
  define_method(classes.string, "dump", dump);
  define_method(classes.string, "undump", undump);
}

}  // namespace shinku
