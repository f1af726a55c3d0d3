// Decoding the source and its character escapes, and noting the encoding that they tie the expression to.
#include "regexp/reader.h"

#include <algorithm>

#include "text/ascii.h"
#include "text/utf8.h"

namespace shinku::regexp {

Reader::Reader(std::string_view source, EncodingId encoding, Tree& tree, Diagnostics& diagnostics)
    : encoding_(encoding), tree_(tree), diagnostics_(diagnostics) {
  if (is_ascii_compatible(encoding) && is_ascii(source)) {
    codes_.assign(source.begin(), source.end());
    return;
  }
  tree.required_encoding = encoding;
  for (const char *at = source.data(), *end = at + source.size(); at < end;) {
    CharLength length = precise_char_length(at, end, encoding);
    if (!length.is_valid()) {
      fail("invalid multibyte character");
      return;
    }
    codes_ += decode_char(at, length.bytes, encoding);
    at += length.bytes;
  }
}

void Reader::fail(std::string message) {
  if (!has_failed()) diagnostics_.error = std::move(message);
  codes_.clear();
}

void Reader::warn(std::string message, bool verbose_only) {
  auto& warnings = diagnostics_.warnings;
  if (warnings.empty() || warnings.back().message != message) warnings.push_back({std::move(message), verbose_only});
}

std::optional<uint32_t> Reader::take_number(uint32_t base, size_t max_digits) {
  if (ascii::digit_value(peek()) >= base) return std::nullopt;
  uint64_t number = 0;
  for (; max_digits > 0 && ascii::digit_value(peek()) < base; max_digits--) {
    number = std::min<uint64_t>(number * base + ascii::digit_value(next()), INT32_MAX);
  }
  return number;
}

std::string Reader::text_between(size_t begin, size_t end) const {
  std::string text;
  for (char bytes[max_char_bytes]; begin < std::min(end, codes_.size()); begin++) {
    text.append(bytes, encode_char(codes_[begin], encoding_, bytes));
  }
  return text;
}

void Reader::require_encoding(EncodingId encoding, const char* conflict) {
  if (tree_.required_encoding.value_or(encoding) != encoding) fail(conflict);
  tree_.required_encoding = encoding;
}

void Reader::append_unicode(uint32_t code, std::u32string& out) {
  if (code > utf8::max_code || utf8::is_surrogate(code)) return fail("invalid Unicode range");
  if (code >= 0x80) require_encoding(EncodingId::utf_8, "UTF-8 character in non UTF-8 regexp");
  out += code;
}

void Reader::read_unicode_escape(std::u32string& out) {
  if (at_end()) return fail("too short escape sequence");
  size_t start = position_;
  if (!take('{')) {
    uint32_t code = take_number(16, 4).value_or(0);
    return position_ - start == 4 ? append_unicode(code, out) : fail("invalid Unicode escape");
  }
  size_t size_before = out.size();
  while (true) {
    while (ascii::is_space(peek())) position_++;
    start = position_;
    std::optional<uint32_t> code = take_number(16);
    if (!code) break;
    append_unicode(position_ - start > 6 ? UINT32_MAX : *code, out);
  }
  if (out.size() == size_before || !take('}')) fail("invalid Unicode list");
}

static std::optional<uint32_t> control_character(uint32_t letter) {
  size_t index = std::u32string_view(U"tnrfvae").find(letter);
  if (index == std::u32string_view::npos) return std::nullopt;
  return "\t\n\r\f\v\a\x1B"[index];
}

uint32_t Reader::read_modified_byte(bool in_meta, bool in_control, const char* error) {
  if (peek() >= 0x80) fail(error);
  return take('\\') ? read_byte_escape(in_meta, in_control) : next();
}

uint32_t Reader::read_byte_escape(bool in_meta, bool in_control) {
  if (std::optional<uint32_t> octal = take_number(8, 3)) {
    if (*octal > 0xFF) fail("invalid escape code");
    return *octal;
  }
  uint32_t letter = next();
  switch (letter) {
    case end_of_source: fail("too short escape sequence"); return 0;
    case '\\': return letter;
    case 'x':
      if (std::optional<uint32_t> byte = take_number(16, 2)) return *byte;
      fail("invalid hex escape");
      return 0;
    case 'M':
      if (in_meta) fail("duplicate meta escape");
      if (!take('-')) fail("too short meta escape");
      return read_modified_byte(true, in_control, "too short meta escape") | 0x80;
    case 'C':
      if (!take('-')) fail("too short control escape");
      [[fallthrough]];
    case 'c':
      if (in_control) fail("duplicate control escape");
      return read_modified_byte(in_meta, true, "too short control escape") & 0x9F;
    default:
      if (!control_character(letter)) fail("unexpected escape sequence");
      return control_character(letter).value_or(0);
  }
}

// The other bytes of a character must be escapes too.
uint32_t Reader::complete_character(uint32_t lead) {
  if (lead < 0x80 || encoding_ == EncodingId::us_ascii || !is_ascii_compatible(encoding_)) return lead;
  char bytes[max_char_bytes] = {char(lead)};
  int count = 1;
  CharLength length{};
  while ((length = precise_char_length(bytes, bytes + count, encoding_)).status == CharLength::incomplete) {
    if (at_end()) fail("too short escaped multibyte character");
    if (!take('\\')) break;
    bytes[count++] = char(read_byte_escape());
  }
  if (!length.is_valid()) fail("invalid multibyte escape");
  require_encoding(encoding_, "escaped non ASCII character in UTF-8 regexp");
  return decode_char(bytes, count, encoding_);
}

void Reader::read_literal_escape(std::u32string& out) {
  uint32_t letter = peek();
  if (take('u')) return read_unicode_escape(out);
  if (at_end() || letter - '0' < 8 || letter == 'x' || letter == 'c' || letter == 'C' || letter == 'M') {
    out += complete_character(read_byte_escape());
    return;
  }
  position_++;
  std::optional<uint32_t> control = control_character(letter);
  if (!control && ascii::is_alpha(letter) && std::u32string_view(U"gkpP").find(letter) == std::u32string_view::npos) {
    warn(std::string("Unknown escape \\") + char(letter) + " is ignored", true);
  }
  out += control.value_or(letter);
}

}  // namespace shinku::regexp
