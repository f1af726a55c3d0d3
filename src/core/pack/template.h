// The templates of Array#pack and String#unpack.
#pragma once

#include <array>
#include <optional>

#include "runtime/values/string.h"
#include "text/ascii.h"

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

  [[gnu::always_inline]] Status read(Directive& directive) {
    auto is_letter = [this](size_t index) { return ascii::is_alpha(static_cast<uint8_t>(rest_[index])); };
    if (!is_readable_ || rest_.size() < 2 || !is_letter(0) || !is_letter(1)) return read_in_full(directive);
    directive = bare_directives[static_cast<uint8_t>(rest_[0])];
    rest_.remove_prefix(1);
    return success;
  }
  [[nodiscard]] Unwind raise_unknown(char letter) const;

 private:
  // By letter, for those without a modifier or a count.
  static const std::array<Directive, 128> bare_directives;

  Status read_in_full(Directive& directive);
  void skip_blanks();

  String* text_;
  std::string_view rest_;
  std::string_view verb_;
  bool is_readable_;
};

// The hidden variable in which a packed String keeps the Strings that its p and P directives point into.
Symbol pointed_strings_name();

}  // namespace shinku
