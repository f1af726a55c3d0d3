// Inline UTF-8 for hot loops. Only encode() and measure() accept input that is not known to be valid.
#pragma once

#include "text/encoding.h"

namespace shinku::utf8 {

constexpr bool is_continuation(char byte) { return (uint8_t(byte) & 0xC0) == 0x80; }
constexpr bool is_surrogate(uint32_t code) { return code - 0xD800 < 0x800; }
inline constexpr uint32_t max_code = 0x10FFFF;

constexpr int length_from_lead(char lead) {
  auto byte = uint8_t(lead);
  return byte < 0xC0 ? 1 : byte < 0xE0 ? 2 : byte < 0xF0 ? 3 : 4;
}

inline uint32_t decode(const char* at, int length) {
  if (length == 1) return uint8_t(*at);
  uint32_t code = uint8_t(*at) & (0x7F >> length);
  for (int index = 1; index < length; index++) code = code << 6 | (at[index] & 0x3F);
  return code;
}

// Writes any code up to max_code, surrogates included.
inline int encode(uint32_t code, char* out) {
  if (code < 0x80) {
    *out = char(code);
    return 1;
  }
  int length = code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
  for (int index = length - 1; index > 0; index--, code >>= 6) out[index] = char(0x80 | (code & 0x3F));
  *out = char(0xFF00 >> length | code);
  return length;
}

inline CharLength measure(const char* at, const char* end, bool allow_surrogates = false) {
  auto lead = uint8_t(*at);
  if (lead < 0x80) return {CharLength::valid, 1};
  if (lead < 0xC2 || lead > 0xF4) return {CharLength::invalid, 1};
  auto length = uint8_t(length_from_lead(*at));
  // The second byte's range rules out overlong forms, surrogates and codes past the last plane.
  uint8_t low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  uint8_t high = lead == 0xED && !allow_surrogates ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  for (uint8_t index = 1; index < length; index++, low = 0x80, high = 0xBF) {
    if (at + index == end) return {CharLength::incomplete, index};
    if (uint8_t(at[index]) < low || uint8_t(at[index]) > high) return {CharLength::invalid, index};
  }
  return {CharLength::valid, length};
}

}  // namespace shinku::utf8
