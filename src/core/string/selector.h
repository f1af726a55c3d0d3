// Character selectors such as "a-z" and "^0-9", as count, delete, squeeze, strip and tr take them.
#pragma once

#include <bitset>
#include <vector>

#include "core/string/edit.h"
#include "text/unicode.h"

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
    return code < 256 ? !small_excluded_[code] : includes_large(code);
  }

 private:
  [[nodiscard]] bool includes_large(uint32_t code) const;

  std::bitset<256> small_excluded_;
  std::vector<Selector> selectors_;
};

// Calls visit(code, bytes) for each character. Raises at a broken one, unless every byte is a character.
template <class Visit>
Status for_each_code_point(String* string, Visit visit) {
  std::string_view text = string->bytes();
  if (has_single_byte_chars(string)) {
    for (const char& byte : text) visit(uint8_t(byte), std::string_view(&byte, 1));
    return success;
  }
  while (!text.empty()) {
    bool is_ascii_byte = uint8_t(text[0]) < 0x80 && is_ascii_compatible(string->encoding());
    CodePoint character =
        is_ascii_byte ? CodePoint{uint8_t(text[0]), 1} : TRY(first_code_point(text, string->encoding()));
    visit(character.code, text.substr(0, character.bytes));
    text.remove_prefix(character.bytes);
  }
  return success;
}

}  // namespace shinku
