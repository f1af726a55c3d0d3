// Making the Enumerator that a method returns when it has no block. enumerator.rb describes the variables.
#include "runtime/calls/block.h"
#include "runtime/calls/builtin.h"
#include "runtime/modules/variables.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"

namespace shinku {

// What comes from a Lazy stays lazy.
static Module* class_for(Value receiver) {
  if (!receiver.is_plain() || !is_kind_of(receiver, classes.enumerator)) return classes.enumerator;
  Constant* constant = own_constant(classes.enumerator, "Lazy"_sym);
  Module* lazy = constant ? constant->value->try_as<Module>() : nullptr;
  return lazy && lazy->is_class() && is_kind_of(receiver, lazy) ? lazy : classes.enumerator;
}

static Value create(Value receiver, Symbol method, Values arguments, Hash* keywords, Value size) {
  Cell* enumerator = allocate_object(class_for(receiver)).as_cell();
  set_ivar(enumerator, "receiver"_sym, receiver);
  set_ivar(enumerator, "method"_sym, method);
  set_ivar(enumerator, "arguments"_sym, arguments.empty() ? Value::nil() : new_array(arguments));
  set_ivar(enumerator, "keywords"_sym, Value::cell_or_nil(keywords));
  set_ivar(enumerator, "size"_sym, size);
  return enumerator;
}

static Value enumerator(Value receiver, ToSymbol method, Rest arguments, Keywords keywords, Block* size) {
  return create(receiver, method, arguments, keywords, proc_or_nil(size));
}

// Its size is what the receiver's `size` says. The caller needs no block for that, and so no Env.
static Value sized_enumerator(Value receiver, ToSymbol method, Rest arguments, Keywords keywords) {
  return create(receiver, method, arguments, keywords, Value::boolean(true));
}

// The same for the methods of a core collection, which count its elements whatever a subclass says.
static Value counted_enumerator(Value receiver, ToSymbol method) {
  return create(receiver, method, {}, nullptr, "count"_sym);
}

static Value to_enum(Value self, Optional<ToSymbol> method, Rest arguments, Keywords keywords, Block* size) {
  return create(self, method ? method->value : "each"_sym, arguments, keywords, proc_or_nil(size));
}

BUILTINS {
  for (const char* name : {"to_enum", "enum_for"}) define_method(classes.kernel, name, to_enum);
  define_primitive("enumerator", enumerator);
  define_primitive("sized_enumerator", sized_enumerator);
  define_primitive("counted_enumerator", counted_enumerator);
}

}  // namespace shinku
