// What def, class, module, alias and undef compile to. The first argument is the Context of the code that they are in.
#include "core/module/definition.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/function.h"
#include "runtime/modules/variables.h"
#include "runtime/threads/ractor.h"

namespace shinku {

static Cref* cref_of(Value context) { return context.as<Context>()->cref; }

static Value syntax_def(Value context, Function* body) {
  TRY(define_in_scope(context.as<Context>(), body->name(), body));
  return body->name();
}

static Value syntax_def_singleton(Value context, Function* body, Value object) {
  TRY(define_on_object(context.as<Context>(), object, body->name(), body));
  return body->name();
}

static Value run_body(Value context, Function* body, Module* module) {
  return run_function(body, module, new_context(nullptr, new_cref(cref_of(context), module)));
}

static Value syntax_class(Value context, Function* body, Optional<Value> scope, Optional<Value> superclass) {
  Value absent = Value::undefined();
  Module* klass = TRY(open_class(cref_of(context), scope.value_or(absent), body->name(), superclass.value_or(absent)));
  return run_body(context, body, klass);
}

static Value syntax_module(Value context, Function* body, Optional<Value> scope) {
  return run_body(context, body, TRY(open_module(cref_of(context), scope.value_or(Value::undefined()), body->name())));
}

static Value syntax_singleton_class(Value context, Function* body, Value object) {
  return run_body(context, body, TRY(exposed_singleton_class_of(object)));
}

static Value syntax_alias(Value context, Value new_name, Value old_name) {
  TRY(alias_method(TRY(definee_of(cref_of(context))), new_name.as_symbol(), old_name.as_symbol()));
  return Value::nil();
}

static Value syntax_alias_global(Value new_name, Value old_name) {
  TRY(check_global_table_access());
  alias_global(new_name.as_symbol(), old_name.as_symbol());
  return Value::nil();
}

static Value syntax_undef(Value context, Value name) {
  TRY(undefine_method(TRY(definee_of(cref_of(context))), name.as_symbol()));
  return Value::nil();
}

BUILTINS {
  define_primitive("syntax_def", syntax_def);
  define_primitive("syntax_def_singleton", syntax_def_singleton);
  define_primitive("syntax_class", syntax_class);
  define_primitive("syntax_module", syntax_module);
  define_primitive("syntax_singleton_class", syntax_singleton_class);
  define_primitive("syntax_alias", syntax_alias);
  define_primitive("syntax_alias_global", syntax_alias_global);
  define_primitive("syntax_undef", syntax_undef);
}

}  // namespace shinku
