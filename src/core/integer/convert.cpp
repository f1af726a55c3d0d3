// Integers as text, characters, digits and Floats.
#include "core/encoding/encoding.h"
#include "core/integer/arithmetic.h"
#include "core/numeric/coercion.h"
#include "core/string/text.h"
#include "runtime/calls/builtin.h"
#include "runtime/modules/variables.h"
#include "runtime/values/array.h"
#include "runtime/values/bignum.h"

namespace shinku {

static Value to_s(Value self, Optional<Value> radix) {
  int base = radix ? TRY(coerce_to_int32(*radix)) : 10;
  if (base < 2 || base > 36) return raise(classes.argument_error, "invalid radix ", base);
  TRY(check_working_space(self));
  return integer_to_string(self, base);
}

static Value to_i(Value self) { return self; }
static Value to_f(Value self) { return new_float(TRY(plain_number_to_double(self))); }

static Value chr(Value self, Optional<Value> encoding) {
  if (!self.is_fixnum()) return raise(classes.range_error, "bignum out of char range");
  int64_t code = self.as_fixnum();
  bool is_code_point = code >= 0 && code <= UINT32_MAX;
  if (is_code_point && encoding) return TRY(string_from_code_point(code, TRY(coerce_to_encoding(*encoding))));
  if (is_code_point && code <= 0xff) {
    auto byte = static_cast<char>(code);
    return new_string({&byte, 1}, code < 0x80 ? EncodingId::us_ascii : EncodingId::binary);
  }
  auto internal = default_internal_encoding();
  if (!is_code_point || !internal) return raise(classes.range_error, code, " out of char range");
  return TRY(string_from_code_point(code, *internal));
}

// Halving a large number keeps the time far below quadratic.
static Status append_digits(Array* digits, Value number, Value base) {
  size_t half_count = IntegerView(number).bit_count() / IntegerView(base).bit_count() / 2;
  if (half_count < 16) {
    while (number != Value::fixnum(0)) {
      auto [quotient, digit] = divide_integers(number, base);
      digits->push(digit);
      number = quotient;
    }
    return success;
  }
  auto [high, low] = divide_integers(number, TRY(raise_integer_to(base, new_integer(half_count))));
  size_t middle = digits->size() + half_count;
  TRY(append_digits(digits, low, base));
  while (digits->size() < middle) digits->push(Value::fixnum(0));
  return append_digits(digits, high, base);
}

static Value digits(Value self, Optional<Value> radix) {
  Value base = radix ? TRY(coerce_to_integer(*radix)) : Value::fixnum(10);
  if (is_negative_integer(base)) return raise(classes.argument_error, "negative radix");
  if (base.is_fixnum() && base.as_fixnum() < 2)
    return raise(classes.argument_error, "invalid radix ", base.as_fixnum());
  if (is_negative_integer(self)) return raise(classes.domain_error, "out of domain");
  if (self == Value::fixnum(0)) return array_of(self);
  TRY(check_array_size(IntegerView(self).bit_count() / (IntegerView(base).bit_count() - 1)));
  Array* result = new_array();
  TRY(append_digits(result, self, base));
  return result;
}

BUILTINS {
  Module* integer = classes.integer;
  set_allocator(integer, nullptr);
  define_constant(integer, "GMP_VERSION", deduplicate(format_message({"GMP ", gmp_version})));
  define_method(integer, "to_s", to_s);
  define_method(integer, "to_i", to_i, {Intrinsic::itself});
  define_method(integer, "to_f", to_f, {Intrinsic::fixnum_to_float});
  define_method(integer, "chr", chr);
  define_method(integer, "digits", digits);
}

}  // namespace shinku
