// Taking values apart for pattern matching. patterns.rb has the errors.
#include <algorithm>

#include "runtime/array.h"
#include "runtime/builtin.h"
#include "runtime/call.h"
#include "runtime/hash.h"

namespace shinku {

// Both give false for a value that cannot be taken apart.
static Value deconstruct(Value subject) {
  if (!TRY(responds_to(subject, "deconstruct"_sym))) return Value::boolean(false);
  Value array = TRY(call(subject, "deconstruct"_sym));
  return array.is<Array>() ? array : raise(classes.type_error, "deconstruct must return Array");
}

static Value deconstruct_keys(Value subject, Value keys) {
  if (!TRY(responds_to(subject, "deconstruct_keys"_sym))) return Value::boolean(false);
  Value hash = TRY(call(subject, "deconstruct_keys"_sym, keys));
  return hash.is<Hash>() ? hash : raise(classes.type_error, "deconstruct_keys must return Hash");
}

// The Array may have shrunk since its size was tested.
static Value array_slice(Array* array, ToInt from, ToInt end) {
  Values elements = array->elements();
  elements = elements.first(std::min<size_t>(end, elements.size()));
  return new_array(elements.subspan(std::min<size_t>(from, elements.size())));
}

BUILTINS {
  define_primitive("syntax_deconstruct", deconstruct);
  define_primitive("syntax_deconstruct_keys", deconstruct_keys);
  define_primitive("syntax_array_slice", array_slice);
}

}  // namespace shinku
