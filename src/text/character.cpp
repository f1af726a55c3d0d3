// One character at a time, in every family of encodings: its length, its code point and where it starts.
#include <algorithm>
#include <initializer_list>

#include "text/encoding.h"
#include "text/utf8.h"

namespace shinku {
namespace {

using enum EncodingFamily;

struct ByteRange {
  uint8_t low;
  uint8_t high;

  [[nodiscard]] bool has(char byte) const { return uint8_t(byte) >= low && uint8_t(byte) <= high; }
};

constexpr ByteRange euc_byte{0xA1, 0xFE};
constexpr ByteRange mule_byte{0xA0, 0xFF};
constexpr ByteRange wide_lead{0x81, 0xFE};
constexpr ByteRange ascii_trail{0x40, 0x7E};
constexpr ByteRange digit_trail{0x30, 0x39};
constexpr CharLength one_byte{CharLength::valid, 1};
constexpr CharLength bad_lead{CharLength::invalid, 1};

// Checks the bytes after the first against one range each.
CharLength measure_trail(const char* at, const char* end, std::initializer_list<ByteRange> trail) {
  uint8_t length = 1;
  for (ByteRange range : trail) {
    if (at + length == end) return {CharLength::incomplete, length};
    if (!range.has(at[length])) return {CharLength::invalid, length};
    length++;
  }
  return {CharLength::valid, length};
}

CharLength measure_pair(const char* at, const char* end, std::initializer_list<ByteRange> choices) {
  if (at + 1 == end) return {CharLength::incomplete, 1};
  for (ByteRange range : choices) {
    if (range.has(at[1])) return {CharLength::valid, 2};
  }
  return bad_lead;
}

CharLength measure_gb18030(const char* at, const char* end) {
  if (!wide_lead.has(*at)) return bad_lead;
  if (at + 1 == end || !digit_trail.has(at[1])) return measure_pair(at, end, {ascii_trail, {0x80, 0xFE}});
  return measure_trail(at, end, {digit_trail, wide_lead, digit_trail});
}

CharLength measure_emacs_mule(const char* at, const char* end) {
  auto lead = uint8_t(*at);
  if (lead == 0x80 || lead > 0x9D) return bad_lead;
  if (lead <= 0x8F) return measure_trail(at, end, {mule_byte});
  if (lead <= 0x99) return measure_trail(at, end, {mule_byte, mule_byte});
  if (lead <= 0x9B) return measure_trail(at, end, {{0xE0, 0xEF}, mule_byte});
  return measure_trail(at, end, {lead == 0x9C ? ByteRange{0xF0, 0xF4} : ByteRange{0xF5, 0xFE}, mule_byte, mule_byte});
}

CharLength measure_cesu_8(const char* at, const char* end) {
  if (uint8_t(*at) >= 0xF0) return bad_lead;
  if (uint8_t(*at) != 0xED || at + 1 == end || uint8_t(at[1]) < 0xA0) return utf8::measure(at, end);
  return measure_trail(at, end, {{0xA0, 0xAF}, {0x80, 0xBF}, {0xED, 0xED}, {0xB0, 0xBF}, {0x80, 0xBF}});
}

bool is_big_endian(EncodingFamily family) { return family != utf_16le && family != utf_32le; }

uint32_t read_unit(const char* at, int length, EncodingFamily family) {
  uint32_t unit = 0;
  for (int index = 0; index < length; index++) {
    unit = unit << 8 | uint8_t(at[is_big_endian(family) ? index : length - 1 - index]);
  }
  return unit;
}

int write_unit(uint32_t unit, int length, EncodingFamily family, char* out) {
  for (int index = 0; index < length; index++, unit >>= 8) {
    out[is_big_endian(family) ? length - 1 - index : index] = char(unit);
  }
  return length;
}

bool is_high_surrogate(uint32_t unit) { return (unit & 0xFC00) == 0xD800; }
bool is_low_surrogate(uint32_t unit) { return (unit & 0xFC00) == 0xDC00; }
uint32_t join_surrogates(uint32_t high, uint32_t low) { return 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF)); }
uint32_t high_surrogate(uint32_t code) { return 0xD800 | (code - 0x10000) >> 10; }
uint32_t low_surrogate(uint32_t code) { return 0xDC00 | (code & 0x3FF); }

CharLength measure_utf_16(const char* at, const char* end, EncodingFamily family) {
  if (end - at < 2) return {CharLength::incomplete, 1};
  uint32_t unit = read_unit(at, 2, family);
  if (!utf8::is_surrogate(unit)) return {CharLength::valid, 2};
  if (is_low_surrogate(unit)) return {CharLength::invalid, 2};
  if (end - at < 4) return {CharLength::incomplete, uint8_t(end - at)};
  if (!is_low_surrogate(read_unit(at + 2, 2, family))) return {CharLength::invalid, 2};
  return {CharLength::valid, 4};
}

bool is_scalar_value(uint32_t code) { return code <= utf8::max_code && !utf8::is_surrogate(code); }

// Whether a character must start at this byte, whatever comes before it.
bool always_starts_char(char byte, EncodingFamily family) {
  bool has_ascii_trail = family >= shift_jis && family <= gb18030;
  return uint8_t(byte) < (has_ascii_trail ? 0x30 : 0x80);
}

// Whether a character must end with this byte, as it is never followed by a trail byte.
bool always_ends_char(char byte, EncodingFamily family) {
  if (family == shift_jis && ByteRange{0xA0, 0xDF}.has(byte)) return true;
  return family == gb18030 ? always_starts_char(byte, family) : uint8_t(byte) < 0x80;
}

}  // namespace

int max_char_length(EncodingId id) {
  switch (family_of(id)) {
    case single_byte:
    case ascii: return 1;
    case euc_kr:
    case shift_jis:
    case big5:
    case cp949:
    case gbk: return 2;
    case euc_jp: return 3;
    case cesu_8: return max_char_bytes;
    default: return 4;
  }
}

CharLength precise_char_length(const char* at, const char* end, EncodingId id) {
  EncodingFamily family = family_of(id);
  if (family == utf_8) return utf8::measure(at, end);
  auto lead = uint8_t(*at);
  if (lead < 0x80 && family < utf_16be) return one_byte;
  switch (family) {
    case single_byte: return one_byte;
    case euc_jp:
      if (lead == 0x8F) return measure_trail(at, end, {euc_byte, euc_byte});
      return lead == 0x8E || euc_byte.has(*at) ? measure_trail(at, end, {euc_byte}) : bad_lead;
    case euc_tw:
      if (lead == 0x8E) return measure_trail(at, end, {{0xA1, 0xB0}, euc_byte, euc_byte});
      [[fallthrough]];
    case euc_kr: return euc_byte.has(*at) ? measure_trail(at, end, {euc_byte}) : bad_lead;
    case shift_jis:
      if (lead >= 0xA1 && lead <= 0xDF) return one_byte;
      if (lead == 0x80 || lead == 0xA0 || lead > 0xFC) return bad_lead;
      return measure_pair(at, end, {ascii_trail, {0x80, 0xFC}});
    case big5: return euc_byte.has(*at) ? measure_pair(at, end, {ascii_trail, euc_byte}) : bad_lead;
    case cp949:
    case gbk:
      if (!wide_lead.has(*at)) return lead == 0x80 ? one_byte : bad_lead;
      if (family == gbk) return measure_pair(at, end, {ascii_trail, {0x80, 0xFE}});
      return measure_pair(at, end, {{'A', 'Z'}, {'a', 'z'}, wide_lead});
    case gb18030: return measure_gb18030(at, end);
    case emacs_mule: return measure_emacs_mule(at, end);
    case cesu_8: return measure_cesu_8(at, end);
    case utf_16be:
    case utf_16le: return measure_utf_16(at, end, family);
    case utf_32be:
    case utf_32le:
      if (end - at < 4) return {CharLength::incomplete, uint8_t(end - at)};
      return {is_scalar_value(read_unit(at, 4, family)) ? CharLength::valid : CharLength::invalid, 4};
    default: return bad_lead;
  }
}

int multibyte_char_length(const char* at, const char* end, EncodingId id) {
  CharLength length = precise_char_length(at, end, id);
  return length.is_valid() ? length.bytes : int(std::min<ptrdiff_t>(min_char_length(id), end - at));
}

uint32_t decode_char(const char* at, int length, EncodingId id) {
  EncodingFamily family = family_of(id);
  if (family == cesu_8 && length == 6) return join_surrogates(utf8::decode(at, 3), utf8::decode(at + 3, 3));
  if (family == utf_8 || family == cesu_8) return utf8::decode(at, length);
  if (min_char_length(id) == 2 && length == 4) {
    return join_surrogates(read_unit(at, 2, family), read_unit(at + 2, 2, family));
  }
  return read_unit(at, length, family);
}

int encode_char(uint32_t code, EncodingId id, char* out) {
  EncodingFamily family = family_of(id);
  if (!is_unicode(id)) {
    int length = write_unit(code, code >> 24 ? 4 : code >> 16 ? 3 : code >> 8 ? 2 : 1, family, out);
    CharLength measured = precise_char_length(out, out + length, id);
    return measured.is_valid() && measured.bytes == length ? length : 0;
  }
  if (!is_scalar_value(code)) return 0;
  if (family == utf_8) return utf8::encode(code, out);
  if (family >= utf_32be) return write_unit(code, 4, family, out);
  auto write = [&](uint32_t unit, char* to) {
    return family == cesu_8 ? utf8::encode(unit, to) : write_unit(unit, 2, family, to);
  };
  if (code < 0x10000) return write(code, out);
  int length = write(high_surrogate(code), out);
  return length + write(low_surrogate(code), out + length);
}

size_t char_start(std::string_view text, size_t byte_offset, EncodingId id) {
  if (byte_offset >= text.size() || is_single_byte(id)) return byte_offset;
  EncodingFamily family = family_of(id);
  const char* end = text.data() + text.size();
  size_t start = byte_offset;
  if (family == utf_8 || family == cesu_8) {
    while (start > 0 && byte_offset - start < 3 && utf8::is_continuation(text[start])) start--;
    if (family == cesu_8 && start >= 3 && char_length(&text[start - 3], end, id) == 6) start -= 3;
    return start == byte_offset || start + char_length(&text[start], end, id) > byte_offset ? start : byte_offset;
  }
  if (family >= utf_16be) {
    start -= start % min_char_length(id);
    bool ends_pair = family <= utf_16le && start >= 2 && text.size() - start >= 2 &&
                     is_low_surrogate(read_unit(&text[start], 2, family)) &&
                     is_high_surrogate(read_unit(&text[start - 2], 2, family));
    return ends_pair ? start - 2 : start;
  }
  // Trail bytes look like lead bytes here, so count forward from a place that is certain.
  if (always_starts_char(text[start], family)) return start;
  while (start > 0 && !always_ends_char(text[start - 1], family)) start--;
  for (;;) {
    // In GB18030, Ruby takes the bytes of a character that is cut off for one.
    CharLength length = precise_char_length(&text[start], end, id);
    size_t next =
        start +
        (length.is_valid() || (family == gb18030 && length.status == CharLength::incomplete) ? length.bytes : 1);
    if (next > byte_offset) return start;
    start = next;
  }
}

}  // namespace shinku
