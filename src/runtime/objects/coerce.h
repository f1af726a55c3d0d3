// Ruby's implicit conversions, with CRuby's messages. All may run Ruby.
#pragma once

#include "runtime/value.h"

namespace shinku {

Value coerce_to_integer(Value value);               // to_int
Result<int64_t> coerce_to_int_slowly(Value value);  // to_int, and RangeError beyond 64 bits
[[gnu::always_inline]] inline Result<int64_t> coerce_to_int(Value value) {
  return value.is_fixnum() ? Result<int64_t>(value.as_fixnum()) : coerce_to_int_slowly(value);
}
Result<double> coerce_to_float(Value value);    // Any Numeric, as Math's functions take it.
Result<String*> coerce_to_string(Value value);  // to_str
Result<Array*> coerce_to_array(Value value);    // to_ary
Result<Hash*> coerce_to_hash(Value value);      // to_hash
Result<Symbol> coerce_to_symbol(Value value);   // A Symbol, or what has to_str. It pins.

// Null if the value has no such conversion.
Result<String*> try_coerce_to_string(Value value);
Result<Array*> try_coerce_to_array(Value value);
Result<Hash*> try_coerce_to_hash(Value value);

// The value if it is a target already, otherwise what method returns, which must be one.
Value convert(Value value, Module* target, Symbol method);
// nil if there is no such method, or it returns nil.
Value try_convert(Value value, Module* target, Symbol method);

// As interpolation does it: to_s, or default_to_s if that gives no String.
Result<String*> stringify(Value value);
Result<String*> inspect(Value value);
// #<Name:0x000...>
String* default_to_s(Value value);

}  // namespace shinku
