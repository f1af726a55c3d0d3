#include "core/io_buffer/numbers.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/integer/arithmetic.h"
#include "runtime/calls/builtin.h"
#include "runtime/values/bignum.h"
#include "runtime/values/symbol.h"
#include "text/ascii.h"

namespace shinku {

using Bits = unsigned __int128;

[[gnu::noinline]] static Result<NumberType> parse_type(Value name) {
  if (!name.is_symbol()) return raise_wrong_type(name, "Symbol");
  std::string_view text = text_of(name.peek_symbol());
  std::string_view bits = text.substr(!text.empty());
  uint8_t size = bits == "8" ? 1 : bits == "16" ? 2 : bits == "32" ? 4 : bits == "64" ? 8 : bits == "128" ? 16 : 0;
  if (size != 0) {
    NumberType type{static_cast<char>(ascii::to_lower(text[0])), size, ascii::is_upper(text[0])};
    bool is_integer = (type.letter == 'u' || type.letter == 's') && (size > 1 || type.is_big_endian);
    if (is_integer || (type.letter == 'f' && (size == 4 || size == 8))) return type;
  }
  return raise(classes.argument_error, "Invalid type name!");
}

Result<NumberType> NumberType::named(Value name) {
  static constinit thread_local std::pair<Value, NumberType> latest{Value::undefined(), {}};
  if (latest.first != name) {
    NumberType type = TRY(parse_type(name));
    latest = {name.as_symbol(), type};
  }
  return latest.second;
}

Value NumberType::decode(const char* bytes) const {
  bool is_negative = letter == 's' && static_cast<int8_t>(bytes[is_big_endian ? 0 : size - 1]) < 0;
  Bits bits = is_negative ? ~Bits{0} : 0;
  for (size_t index = 0; index < size; index++)
    bits = bits << 8 | static_cast<uint8_t>(bytes[is_big_endian ? index : size - 1 - index]);
  if (letter == 'f') {
    return new_float(size == 4 ? std::bit_cast<float>(static_cast<uint32_t>(bits))
                               : std::bit_cast<double>(static_cast<uint64_t>(bits)));
  }
  Value number = new_wide_integer(static_cast<__int128>(bits));
  return is_negative || bits >> 127 == 0 ? number : add_integers(number, shift_integer(Value::fixnum(1), 128));
}

NumberType::Bytes NumberType::encode(Value number) const {
  Bits bits = 0;
  if (letter == 'f') {
    double real = number.as_float();
    bits = size == 4 ? std::bit_cast<uint32_t>(static_cast<float>(real)) : std::bit_cast<uint64_t>(real);
  } else {
    bits = integer_low_bits(number);
    if (size > 8) bits |= Bits{integer_low_bits(shift_integer(number, -64))} << 64;
  }
  auto bytes = std::bit_cast<Bytes>(bits);
  if (is_big_endian) std::reverse(bytes.begin(), bytes.begin() + size);
  return bytes;
}

static Value type_size(Value name) { return Value::fixnum(TRY(NumberType::named(name)).size); }

// What `encode` takes for this value.
static Value convert_for(Value name, Value value) {
  NumberType type = TRY(NumberType::named(name));
  if (type.letter == 'f') return value.is_float() ? value : new_float(TRY(coerce_to_float(value)));
  Value integer = TRY(coerce_to_integer(value));
  if (type.size > 8 || integer.is_fixnum() || IntegerView(integer).bit_count() <= 64) return integer;
  return raise(classes.range_error, "bignum too big to convert into 'unsigned long long'");
}

BUILTINS {
  define_primitive("buffer_type_size", type_size);
  define_primitive("buffer_convert", convert_for);
}

}  // namespace shinku
