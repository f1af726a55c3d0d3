// Taking values apart for pattern matching. patterns.rb has the errors.
#include "core/module/scope.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/modules/call_record.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"

namespace shinku {

// undefined if the subject has no such method, even through the refinements around the pattern.
static Value ask(Value subject, Symbol name, CallArguments arguments) {
  Cref* cref = refining_scope(name);
  bool is_refined = cref && find_refined_method(dispatch_class_of(subject), name, cref);
  // A proxy, or an object with its own respond_to?, is really asked.
  bool is_evident = is_refined || (has_core_method(subject, "respond_to?"_sym) &&
                                   record_for_class(dispatch_class_of(subject), name)->is_public);
  if (!is_evident && !TRY(call(subject, "respond_to?"_sym, name)).is_truthy()) return Value::undefined();
  return send(subject, name, arguments, nullptr, {.cref = cref});
}

// Both give false for a value that cannot be taken apart.
static Value deconstruct(Value subject) {
  Value slots[] = {subject};
  Value array = TRY(ask(subject, "deconstruct"_sym, {slots, {0}}));
  if (array.is_undefined()) return Value::boolean(false);
  return array.is<Array>() ? array : raise(classes.type_error, "deconstruct must return Array");
}

static Value deconstruct_keys(Value subject, Value keys) {
  Value slots[] = {subject, keys};
  Value hash = TRY(ask(subject, "deconstruct_keys"_sym, {slots, {1}}));
  if (hash.is_undefined()) return Value::boolean(false);
  return hash.is<Hash>() ? hash : raise(classes.type_error, "deconstruct_keys must return Hash");
}

BUILTINS {
  define_primitive("syntax_deconstruct", deconstruct);
  define_primitive("syntax_deconstruct_keys", deconstruct_keys);
}

}  // namespace shinku
