// Character tests and case for ASCII alone. Unlike <cctype>, they ignore the locale and accept any code point.
#pragma once

#include <cstdint>
#include <string_view>

namespace shinku::ascii {

constexpr bool is_digit(uint32_t code) { return code - '0' < 10; }
constexpr bool is_upper(uint32_t code) { return code - 'A' < 26; }
constexpr bool is_lower(uint32_t code) { return code - 'a' < 26; }
constexpr bool is_alpha(uint32_t code) { return is_lower(code | 0x20); }
constexpr bool is_alnum(uint32_t code) { return is_alpha(code) || is_digit(code); }
constexpr bool is_word(uint32_t code) { return is_alnum(code) || code == '_'; }
constexpr bool is_space(uint32_t code) { return code == ' ' || code - '\t' < 5; }
constexpr bool is_print(uint32_t code) { return code - ' ' < 95; }
constexpr uint32_t to_lower(uint32_t code) { return is_upper(code) ? code + 0x20 : code; }
constexpr uint32_t to_upper(uint32_t code) { return is_lower(code) ? code - 0x20 : code; }

// The digit's value in any base up to 36, or 36 for another character.
constexpr uint32_t digit_value(uint32_t code) {
  return is_digit(code) ? code - '0' : is_alpha(code) ? (code | 0x20) - 'a' + 10 : 36;
}

constexpr bool equal_ignoring_case(std::string_view left, std::string_view right) {
  if (left.size() != right.size()) return false;
  for (size_t index = 0; index < left.size(); index++) {
    if (to_lower(uint8_t(left[index])) != to_lower(uint8_t(right[index]))) return false;
  }
  return true;
}

}  // namespace shinku::ascii
