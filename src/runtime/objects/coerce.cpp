#include "runtime/objects/coerce.h"

#include <cmath>
#include <cstdio>

#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "runtime/values/integer.h"
#include "runtime/values/lookup_name.h"
#include "runtime/values/string.h"

namespace shinku {

// Messages name nil, true and false themselves, and anything else by its class.
static Value describe(Value value) {
  return value.is_nil() || value.is_true() || value.is_false() ? value : Value(class_of(value));
}

static bool is_implicit(Symbol method) {
  for (std::string_view name : {"to_int", "to_ary", "to_str", "to_sym", "to_hash", "to_proc", "to_io"}) {
    if (text_of(method) == name) return true;
  }
  return false;
}

static Value check_converted(Value value, Value result, Module* target, Symbol method) {
  if (is_kind_of(result, target)) return result;
  Module* source = class_of(value);
  return raise(classes.type_error, "can't convert ", source, " to ", target, " (", source, "#", method, " gives ",
               class_of(result), ")");
}

Value convert(Value value, Module* target, Symbol method) {
  if (is_kind_of(value, target)) return value;
  Value result = TRY(call_if_possible(value, method));
  if (!result.is_undefined()) return check_converted(value, result, target, method);
  return raise(classes.type_error, is_implicit(method) ? "no implicit conversion of " : "can't convert ",
               describe(value), " into ", target);
}

Value try_convert(Value value, Module* target, Symbol method) {
  if (is_kind_of(value, target)) return value;
  Value result = TRY(call_if_possible(value, method));
  if (result.is_undefined() || result.is_nil()) return Value::nil();
  return check_converted(value, result, target, method);
}

Value coerce_to_integer(Value value) {
  return value.is_integer() ? value : convert(value, classes.integer, "to_int"_sym);
}

Result<int64_t> coerce_to_int_slowly(Value value) {
  if (value.is_float()) {
    double number = value.as_float();
    if (number >= -0x1p63 && number < 0x1p63) return static_cast<int64_t>(number);
    char text[32];
    snprintf(text, sizeof text, "%.10g", number);
    const char* shown = std::isnan(number) ? "NaN" : std::isfinite(number) ? text : number < 0 ? "-Inf" : "Inf";
    return raise(classes.range_error, "float ", shown, " out of range of integer");
  }
  if (value.is_nil()) return raise(classes.type_error, "no implicit conversion from nil to integer");
  if (auto number = integer_to_int64(TRY(coerce_to_integer(value)))) return *number;
  return raise(classes.range_error, "bignum too big to convert into 'long'");
}

Result<double> coerce_to_float(Value value) {
  if (value.is_float()) return value.as_float();
  if (value.is_integer() && has_core_method(value, "to_f"_sym)) return integer_to_double(value);
  if (!is_kind_of(value, classes.numeric)) {
    return raise(classes.type_error, "can't convert ", describe(value), " into Float");
  }
  return TRY(convert(value, classes.float_class, "to_f"_sym)).as_float();
}

template <class T>
static Result<T*> coerce(Value value, Module* target, Symbol method) {
  if (value.is<T>()) return value.as<T>();
  return TRY(convert(value, target, method)).template as<T>();
}
template <class T>
static Result<T*> try_coerce(Value value, Module* target, Symbol method) {
  if (value.is<T>()) return value.as<T>();
  return TRY(try_convert(value, target, method)).template try_as<T>();
}

Result<String*> coerce_to_string(Value value) { return coerce<String>(value, classes.string, "to_str"_sym); }
Result<Array*> coerce_to_array(Value value) { return coerce<Array>(value, classes.array, "to_ary"_sym); }
Result<Hash*> coerce_to_hash(Value value) { return coerce<Hash>(value, classes.hash, "to_hash"_sym); }
Result<String*> try_coerce_to_string(Value value) { return try_coerce<String>(value, classes.string, "to_str"_sym); }
Result<Array*> try_coerce_to_array(Value value) { return try_coerce<Array>(value, classes.array, "to_ary"_sym); }
Result<Hash*> try_coerce_to_hash(Value value) { return try_coerce<Hash>(value, classes.hash, "to_hash"_sym); }

Result<Symbol> coerce_to_symbol(Value value) {
  if (value.is_symbol()) return value.as_symbol();
  LookupName name = TRY(coerce_text_to_lookup_name(value));
  return name.existing ? Value(name.existing).as_symbol() : intern(name.text(), name.encoding());
}

Result<String*> stringify(Value value) {
  if (value.is<String>()) return value.as<String>();
  Value text = TRY(call(value, "to_s"_sym));
  return text.is<String>() ? text.as<String>() : default_to_s(value);
}

Result<String*> inspect(Value value) {
  String* text = TRY(stringify(TRY(call(value, "inspect"_sym))));
  if (text->is_ascii()) return text;
  return TRY(call_primitive("escape_foreign_text"_sym, text)).as<String>();
}

String* default_to_s(Value value) {
  char address[24];
  snprintf(address, sizeof address, ":0x%016lx>", value.bits());
  String* text = format_message({"#<", class_of(value), address});
  if (text->is_ascii()) text->set_encoding(EncodingId::binary);
  return text;
}

}  // namespace shinku
