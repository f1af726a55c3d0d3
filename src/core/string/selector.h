// Character selectors such as "a-z" and "^0-9", as count, delete, squeeze, strip and tr take them.
#pragma once

#include <array>
#include <vector>

#include "core/string/edit.h"
#include "text/unicode.h"
#include "text/utf8.h"

namespace shinku {

struct Selector {
  std::vector<CodeInterval> intervals;  // In the order in which they were written.
  bool is_negated = false;

  [[nodiscard]] bool includes(uint32_t code) const;
};
Status parse_selector(String* text, bool may_negate, Selector& selector);

// The characters that all of some selectors include. With none, that is every character.
class CharSet {
 public:
  // The selectors are converted with to_str, and must be compatible with the subject.
  Status intersect(Values selectors, String* subject);

  [[nodiscard]] bool includes(uint32_t code) const {
    return code < 256 ? small_excluded_[code] == 0 : includes_large(code);
  }

 private:
  [[nodiscard]] bool includes_large(uint32_t code) const;

  std::array<uint8_t, 256> small_excluded_{};  // Bytes, as the compiler does not vectorize a loop over bools.
  std::vector<Selector> selectors_;
};

inline CodePoint first_valid_utf8(std::string_view text) {
  int length = utf8::length_from_lead(text[0]);
  return {utf8::decode(text.data(), length), length};
}

// Calls visit(code, bytes) for each character. Raises at a broken one, unless every byte is a character.
template <class Visit>
[[gnu::always_inline]] inline Status for_each_code_point(String* string, Visit visit) {
  std::string_view text = string->bytes();
  if (has_single_byte_chars(string)) {
    for (const char& byte : text) visit(uint8_t(byte), std::string_view(&byte, 1));
    return success;
  }
  EncodingId encoding = string->encoding();
  uint8_t ascii_end = is_ascii_compatible(encoding) ? 0x80 : 0;
  bool is_valid_utf8 = is_utf8(encoding) && string->code_range() == CodeRange::valid;
  while (!text.empty()) {
    if (uint8_t(text[0]) < ascii_end) {
      visit(uint8_t(text[0]), std::string_view(text.data(), 1));
      text.remove_prefix(1);
      continue;
    }
    CodePoint character = is_valid_utf8 ? first_valid_utf8(text) : TRY(first_code_point(text, encoding));
    visit(character.code, text.substr(0, character.bytes));
    text.remove_prefix(character.bytes);
  }
  return success;
}

}  // namespace shinku
