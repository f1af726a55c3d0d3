// Making classes, modules and their instances, and running code inside them.
#include "core/binding/evaluate.h"
#include "core/module/definition.h"
#include "core/module/scope.h"
#include "runtime/calls/block.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/calls/tracing.h"
#include "runtime/modules/call_record.h"
#include "runtime/modules/variables.h"
#include "runtime/values/array.h"
#include "runtime/values/string.h"

namespace shinku {

// It has no frame, as in CRuby, where backtraces do not show it.
static Value new_instance(Value* slots, CallInfo info, Cell*, Block* block) {
  auto* klass = slots[0].as<Module>();
  Value object = TRY(klass->allocator ? klass->allocator(klass) : allocate_instance(klass));
  CallRecord* record = record_for_class(dispatch_class_of(object), "initialize"_sym);
  slots[0] = object;
  TRY(record->method && !traces_builtins() ? (*record->entry)(slots, info, record->method, block)
                                           : send(object, "initialize"_sym, {slots, info}, block));
  return object;
}

static Cref* scope_inside(Value self, Module* module, uint8_t flags) {
  Cref* scope = new_cref(nullptr, module);
  scope->flags = flags;
  scope->instance.set(scope, self);
  return scope;
}

// module is null for instance_exec and instance_eval.
static Value execute_inside(Value self, Module* module, CallArguments arguments, Block* block) {
  if (!block) return raise_local_jump("no block given (yield)", "noreason"_sym, Value::nil());
  return call_block_under(block, self, scope_inside(self, module, Cref::from_block_eval), arguments);
}

static Value evaluate_inside(Value self, Module* module, Values arguments, Block* block) {
  if (block) {
    if (!arguments.empty()) return raise_arity(arguments.size(), 0, 0);
    Value slots[] = {self, self};
    return execute_inside(self, module, {slots, {1}}, block);
  }
  if (arguments.empty() || arguments.size() > 3) return raise_arity(arguments.size(), 1, 3);
  String* source = TRY(coerce_to_string(arguments[0]));
  auto line = static_cast<int32_t>(arguments.size() == 3 ? TRY(coerce_to_int(arguments[2])) : 1);
  String* path = arguments.size() < 2 || arguments[1].is_nil() ? nullptr : TRY(coerce_to_string(arguments[1]));
  return evaluate_under(source, self, scope_inside(self, module, 0), path, line);
}

static Value instance_exec(Value self, CallArguments arguments, Block* block) {
  return execute_inside(self, nullptr, arguments, block);
}
static Value module_exec(Value self, CallArguments arguments, Block* block) {
  return execute_inside(self, self.as<Module>(), arguments, block);
}
static Value instance_eval(Value self, Rest arguments, Block* block) {
  return evaluate_inside(self, nullptr, arguments, block);
}
static Value module_eval(Module* self, Rest arguments, Block* block) {
  return evaluate_inside(self, self, arguments, block);
}

static Value initialize_module(Mutable<Module> self, Block* block) {
  if (block) TRY(evaluate_inside(self.value(), self, {}, block));
  return Value::nil();
}

static Value initialize_new_class(Mutable<Module> self, Optional<Value> superclass, Block* block) {
  if (self->superclass || self == classes.basic_object) return raise(classes.type_error, "already initialized class");
  TRY(set_superclass(self, superclass.value_or(classes.object)));
  TRY(call(self->superclass.get(), "inherited"_sym, self.value()));
  TRY(initialize_module(self, block));
  return self.value();
}

static Value superclass(Module* self) {
  if (!self->superclass && self != classes.basic_object) return raise(classes.type_error, "uninitialized class");
  return Value::cell_or_nil(self->superclass);
}

static Value subclasses(Module* self) {
  Array* found = new_array();
  Values dependents = dependents_of(self)->elements();
  for (size_t index = dependents.size(); index-- > 0;) {
    auto* klass = dependents[index].as<Module>();
    if (klass->superclass == self && !klass->is_singleton()) found->push(klass);
  }
  return found;
}

static Value attached_object(Module* self) {
  if (!self->is_singleton()) return raise(classes.type_error, "'", self, "' is not a singleton class");
  return self->attached;
}

static Value nesting(Value) {
  Array* modules = new_array();
  for (Cref* cref = calling_cref(); cref && cref->parent; cref = cref->parent) {
    if (cref->has(Cref::from_block_eval)) continue;
    if (cref->module || cref->instance->is_cell()) modules->push(TRY(definee_of(cref)));
  }
  return modules;
}

static Value ignore(Value, Value) { return Value::nil(); }

static void define_hooks() {
  for (const char* name :
       {"included", "extended", "prepended", "const_added", "method_added", "method_removed", "method_undefined"}) {
    define_private_method(classes.module, name, ignore);
  }
  for (const char* name : {"singleton_method_added", "singleton_method_removed", "singleton_method_undefined"}) {
    define_private_method(classes.basic_object, name, ignore);
  }
  define_private_method(classes.class_class, "inherited", ignore);
}

BUILTINS {
  Module* module = classes.module;
  Module* klass = classes.class_class;
  set_allocator(module, [](Module* type) -> Value { return allocate_module(type, 0); });
  set_allocator(klass, [](Module* type) -> Value { return allocate_module(type, Module::class_flag); });
  define_hooks();
  define_method(klass, "new", new_instance, {Intrinsic::instantiate});
  define_method(klass, "allocate", allocate_instance);
  define_private_method(klass, "initialize", initialize_new_class);
  define_method(klass, "superclass", superclass);
  define_method(klass, "subclasses", subclasses);
  define_method(klass, "attached_object", attached_object);
  define_private_method(module, "initialize", initialize_module);
  define_method(
      module, "singleton_class?", +[](Module* self) { return Value::boolean(self->is_singleton()); });
  for (const char* name : {"module_eval", "class_eval"}) define_method(module, name, module_eval);
  for (const char* name : {"module_exec", "class_exec"}) define_method(module, name, module_exec);
  define_method(classes.basic_object, "instance_eval", instance_eval);
  define_method(classes.basic_object, "instance_exec", instance_exec);
  define_singleton_method(module, "nesting", nesting);
}

}  // namespace shinku
