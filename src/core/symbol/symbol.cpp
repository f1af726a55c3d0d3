// Symbols as text, and Strings as Symbols.
#include "core/encoding/encoding.h"
#include "core/string/characters.h"
#include "core/string/text.h"
#include "runtime/calls/block.h"
#include "runtime/calls/builtin.h"
#include "runtime/values/array.h"

namespace shinku {

Value string_to_symbol(String* string) {
  if (string->code_range() != CodeRange::broken) return new_symbol(string->bytes(), string->encoding());
  return raise(classes.encoding_error, "invalid symbol in encoding ", encoding_name(string->encoding()), " :",
               inspect_string(string));
}

String* symbol_to_string(Symbol symbol) {
  EncodingId encoding = encoding_of(symbol);
  String* string =
      is_pinned(symbol) ? new_borrowed_string(text_of(symbol), encoding) : new_string(text_of(symbol), encoding);
  string->assume_code_range(encoding == EncodingId::us_ascii ? CodeRange::ascii : CodeRange::valid);
  return string;
}

static Value to_s(Value self) {
  String* string = symbol_to_string(self.peek_symbol());
  string->set_mark(String::chilled_marks);
  return string;
}

static Value name(Value self) { return name_of(self.peek_symbol()); }
static Value to_sym(Value self) { return self; }
static Value to_proc(Value self) { return symbol_proc(self.as_symbol()); }
static Value equal(Value self, Value other) { return Value::boolean(self == other); }
static Value length(Value self) {
  return Value::fixnum(count_chars(text_of(self.peek_symbol()), encoding_of(self.peek_symbol())));
}
static Value is_empty(Value self) { return Value::boolean(text_of(self.peek_symbol()).empty()); }
static Value encoding(Value self) { return encoding_object(encoding_of(self.peek_symbol())); }
static Value succ(Value self) { return string_to_symbol(string_successor(symbol_to_string(self.peek_symbol()))); }

static Value compare(Value self, Value other) {
  if (!other.is_symbol()) return Value::nil();
  int order = text_of(self.peek_symbol()).compare(text_of(other.peek_symbol()));
  if (order != 0 || self == other) return Value::fixnum((order > 0) - (order < 0));
  return Value::fixnum(compare_strings(symbol_to_string(self.peek_symbol()), symbol_to_string(other.peek_symbol())));
}

static Value all_symbols(Value) {
  Array* symbols = new_array(symbol_count());
  // Another thread may have made more meanwhile.
  auto add = [](Symbol symbol, void* data) {
    if (auto* all = static_cast<Array*>(data); all->size() < all->capacity) all->push(symbol);
  };
  for_each_symbol(add, symbols);
  return symbols;
}

static Value text(LookupName name) { return symbol_to_string(name.symbol()); }

BUILTINS {
  Module* symbol = classes.symbol;
  set_allocator(symbol, nullptr);
  define_singleton_method(symbol, "all_symbols", all_symbols);
  define_method(symbol, "to_s", to_s);
  define_method(symbol, "id2name", to_s);
  define_method(symbol, "name", name);
  define_method(symbol, "to_sym", to_sym, {Intrinsic::itself});
  define_method(symbol, "intern", to_sym);
  define_method(symbol, "to_proc", to_proc);
  define_method(symbol, "==", equal, {Intrinsic::identical});
  define_method(symbol, "===", equal, {Intrinsic::identical});
  define_method(symbol, "<=>", compare);
  define_method(symbol, "length", length);
  define_method(symbol, "size", length);
  define_method(symbol, "empty?", is_empty);
  define_method(symbol, "encoding", encoding);
  define_method(symbol, "succ", succ);
  define_method(symbol, "next", succ);
  define_method(classes.string, "to_sym", string_to_symbol);
  define_method(classes.string, "intern", string_to_symbol);
  define_primitive("symbol_text", text);
}

}  // namespace shinku
