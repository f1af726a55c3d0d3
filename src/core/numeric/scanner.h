// Reads Ruby's numerals from text. Each function consumes what it recognises, and nothing if it fails.
#pragma once

#include <optional>
#include <string>

#include "runtime/value.h"

namespace shinku {

class NumberScanner {
 public:
  explicit NumberScanner(std::string_view text) : rest_(text) {}

  void skip_spaces();
  // Whether only spaces are left.
  bool finish();
  // Takes one of these characters.
  bool accept(std::string_view characters);
  [[nodiscard]] std::string_view rest() const { return rest_; }
  void rewind(std::string_view rest) { rest_ = rest; }

  // With a sign and a prefix such as 0x. Unless base is positive, the prefix chooses it, and -base is the default.
  // nil if there is none.
  Value integer(int base);
  // A decimal with a sign, or with `hexadecimal` also the likes of 0x1.8p3.
  std::optional<double> floating(bool hexadecimal);
  // An unsigned decimal, exactly: [digits as an Integer, exponent of ten], or nil.
  Value exact_decimal();
  // Appends digits of the base, without the single underscores between them. False if there are none.
  bool digits(int base, std::string& out);

 private:
  struct Numeral {
    std::string digits;
    size_t fraction_count = 0;
    std::string exponent;
  };
  bool accept_minus();
  int base_from_prefix(int base);
  std::optional<Numeral> numeral(int base, std::string_view exponent_marks);

  std::string_view rest_;
};

}  // namespace shinku
