// The templates of Array#pack and String#unpack.
#pragma once

#include <optional>

#include "runtime/values/string.h"

namespace shinku {

struct Directive {
  enum class Kind : uint8_t { other, integer, floating };

  char letter = 0;  // Zero at the end of the template.
  bool is_star = false;
  std::optional<size_t> count;
  // Of a fixed-size number.
  Kind kind = Kind::other;
  uint8_t size = 0;
  bool is_signed = false;
  bool is_big_endian = false;

  [[nodiscard]] size_t count_or(size_t for_star, size_t when_absent = 1) const {
    return is_star ? for_star : count.value_or(when_absent);
  }
};

class TemplateReader {
 public:
  // The verb is "pack" or "unpack".
  TemplateReader(String* text, std::string_view verb);

  Status read(Directive& directive);
  [[nodiscard]] Unwind raise_unknown(char letter) const;

 private:
  void skip_blanks();

  String* text_;
  std::string_view rest_;
  std::string_view verb_;
};

// The hidden variable in which a packed String keeps the Strings that its p and P directives point into.
Symbol pointed_strings_name();

}  // namespace shinku
