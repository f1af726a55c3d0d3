// Symbols as text, and Strings as Symbols.
#include "core/encoding/encoding.h"
#include "core/string/characters.h"
#include "core/string/text.h"
#include "runtime/array.h"
#include "runtime/block.h"
#include "runtime/builtin.h"
#include "runtime/hash.h"

namespace shinku {

Result<Symbol> string_to_symbol(String* string) {
  if (string->code_range() != CodeRange::broken) return intern(string->bytes(), string->encoding());
  return raise(classes.encoding_error, "invalid symbol in encoding ", encoding_name(string->encoding()), " :",
               inspect_string(string));
}

String* symbol_to_string(Symbol symbol) {
  EncodingId encoding = encoding_of(symbol);
  String* string = new_borrowed_string(text_of(symbol), encoding);
  string->assume_code_range(encoding == EncodingId::us_ascii ? CodeRange::ascii : CodeRange::valid);
  return string;
}

static Value string_to_sym(String* self) { return TRY(string_to_symbol(self)); }

static Value to_s(Value self) {
  String* string = symbol_to_string(self.as_symbol());
  string->set_flag(String::chilled_flag | String::from_symbol_flag);
  return string;
}

static Value name(Value self) {
  static Hash* names;
  if (auto* known = made_once(names, new_runtime_table)->find_identical(self).try_as<String>()) return known;
  String* string = symbol_to_string(self.as_symbol());
  string->freeze();
  string = deduplicate(string);
  names->store_identical(self, string);
  return string;
}

static Value to_sym(Value self) { return self; }
static Value to_proc(Value self) { return symbol_proc(self.as_symbol()); }
static Value equal(Value self, Value other) { return Value::boolean(self == other); }
static Value length(Value self) {
  return Value::fixnum(count_chars(text_of(self.as_symbol()), encoding_of(self.as_symbol())));
}
static Value is_empty(Value self) { return Value::boolean(text_of(self.as_symbol()).empty()); }
static Value encoding(Value self) { return encoding_object(encoding_of(self.as_symbol())); }
static Value succ(Value self) { return string_to_sym(string_successor(symbol_to_string(self.as_symbol()))); }

static Value compare(Value self, Value other) {
  if (!other.is_symbol()) return Value::nil();
  int order = text_of(self.as_symbol()).compare(text_of(other.as_symbol()));
  if (order != 0 || self == other) return Value::fixnum((order > 0) - (order < 0));
  return Value::fixnum(compare_strings(symbol_to_string(self.as_symbol()), symbol_to_string(other.as_symbol())));
}

static Value all_symbols(Value) {
  uint32_t count = symbol_count();
  Array* symbols = new_array(count);
  for (uint32_t id = 1; id <= count; id++) symbols->push(Symbol{id});
  return symbols;
}

static Value text(ToSymbol symbol) { return symbol_to_string(symbol); }

BUILTINS {
  Module* symbol = classes.symbol;
  set_allocator(symbol, nullptr);
  define_singleton_method(symbol, "all_symbols", all_symbols);
  define_method(symbol, "to_s", to_s);
  define_method(symbol, "id2name", to_s);
  define_method(symbol, "name", name);
  define_method(symbol, "to_sym", to_sym);
  define_method(symbol, "intern", to_sym);
  define_method(symbol, "to_proc", to_proc);
  define_method(symbol, "==", equal);
  define_method(symbol, "===", equal);
  define_method(symbol, "<=>", compare);
  define_method(symbol, "length", length);
  define_method(symbol, "size", length);
  define_method(symbol, "empty?", is_empty);
  define_method(symbol, "encoding", encoding);
  define_method(symbol, "succ", succ);
  define_method(symbol, "next", succ);
  define_method(classes.string, "to_sym", string_to_sym);
  define_method(classes.string, "intern", string_to_sym);
  define_primitive("symbol_text", text);
}

}  // namespace shinku
