// What the runtime needs of Floats: boxing, the modulus and printing.
#include <charconv>
#include <cmath>
#include <string>

#include "runtime/objects/shape.h"
#include "runtime/values/integer.h"
#include "runtime/values/string.h"

namespace shinku {

namespace {

struct BoxedFloat : Basic {
  double number;
};

}  // namespace

Value box_float(double number) {
  auto* box = allocate_shaped<BoxedFloat>(CellType::boxed_float, shapes::floating);
  box->number = number;
  return box;
}

double float_modulo(double dividend, double divisor) {
  double remainder = std::fmod(dividend, divisor);
  return remainder != 0 && (remainder < 0) != (divisor < 0) ? remainder + divisor : remainder;
}

String* float_to_string(double number) {
  if (std::isnan(number)) return new_string("NaN", EncodingId::us_ascii);
  if (std::isinf(number)) return new_string(number < 0 ? "-Infinity" : "Infinity", EncodingId::us_ascii);
  double magnitude = std::fabs(number);
  // From 1e15 on, only a number with a fraction is written out.
  bool plain = magnitude == 0 || (magnitude >= 1e-4 && magnitude < 1e15) ||
               (magnitude >= 1e15 && magnitude != std::trunc(magnitude));
  char buffer[40];
  auto format = plain ? std::chars_format::fixed : std::chars_format::scientific;
  std::string text(buffer, std::to_chars(buffer, std::end(buffer), number, format).ptr);
  if (text.find('.') == std::string::npos) text.insert(plain ? text.size() : text.find('e'), ".0");
  return new_string(text, EncodingId::us_ascii);
}

}  // namespace shinku
