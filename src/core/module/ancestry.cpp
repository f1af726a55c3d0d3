// Mixing modules in, and asking how they are related.
#include "core/module/definition.h"
#include "core/module/scope.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/calls/inlined_builtin.h"
#include "runtime/values/array.h"

namespace shinku {

static Result<Module*> check_mixin(Value value, const char* action) {
  auto* module = value.try_as<Module>();
  if (!module || module->is_class()) return raise_wrong_type(value, "Module");
  if (module->is_refinement()) return raise(classes.type_error, "Cannot ", action, " refinement");
  return module;
}

static Value mix_in(Value target, Rest modules, const char* action, Symbol step, Symbol hook) {
  if (modules.empty()) return raise_arity(0, 1, -1);
  for (Value module : modules) TRY(check_mixin(module, action));
  for (size_t index = modules.size(); index-- > 0;) {
    TRY(call(modules[index], step, target));
    TRY(call(modules[index], hook, target));
  }
  return target;
}

static Value include(Module* self, Rest modules) {
  if (self->is_refinement()) return raise(classes.type_error, "Refinement#include has been removed");
  return mix_in(self, modules, "include", "append_features"_sym, "included"_sym);
}

static Value prepend(Module* self, Rest modules) {
  if (self->is_refinement()) return raise(classes.type_error, "Refinement#prepend has been removed");
  return mix_in(self, modules, "prepend", "prepend_features"_sym, "prepended"_sym);
}

static Value extend(Value self, Rest modules) {
  return mix_in(self, modules, "extend object with", "extend_object"_sym, "extended"_sym);
}

static Value add_features(Module* module, Value target, bool (*link)(Module*, Module*), const char* action) {
  if (!target.is<Module>()) return raise_wrong_type(target, "Class");
  TRY(check_methods_mutable(target.as<Module>()));
  TRY(check_mixin(module, action));
  if (!link(target.as<Module>(), module)) return raise(classes.argument_error, "cyclic ", action, " detected");
  module->set_flag(Module::initialized_flag);
  return module;
}

static Value append_features(Module* self, Value target) {
  return add_features(self, target, include_module, "include");
}
static Value prepend_features(Module* self, Value target) {
  return add_features(self, target, prepend_module, "prepend");
}

static Value extend_object(Module* self, Value object) {
  TRY(append_features(self, TRY(singleton_class_of(object))));
  return object;
}

static Value included_modules(Module* self) {
  Array* modules = new_array();
  for (Module* ancestor : Ancestors(self)) {
    if (ancestor != self && !ancestor->is_class()) modules->push(ancestor);
  }
  return modules;
}

static Value includes(Module* self, Value module) {
  if (!module.is<Module>() || module.as<Module>()->is_class()) return raise_wrong_type(module, "Module");
  return Value::boolean(module != Value(self) && has_ancestor(self, module.as<Module>()));
}

static Value compare(Module* self, Value other) {
  auto* module = other.try_as<Module>();
  if (module == self) return Value::fixnum(0);
  if (module && has_ancestor(self, module)) return Value::fixnum(-1);
  return module && has_ancestor(module, self) ? Value::fixnum(1) : Value::nil();
}

template <int Lowest, int Highest>
static Value is_ordered(Module* self, Value other) {
  if (!other.is<Module>()) return raise(classes.type_error, "compared with non class/module");
  Value order = compare(self, other);
  return order.is_nil() ? order : Value::boolean(order.as_fixnum() >= Lowest && order.as_fixnum() <= Highest);
}

static Value has_instance(Module* self, Value object) { return Value::boolean(is_kind_of(object, self)); }

BUILTINS {
  Module* module = classes.module;
  define_method(module, "include", include);
  define_method(module, "prepend", prepend);
  define_method(classes.kernel, "extend", extend);
  define_private_method(module, "append_features", append_features);
  define_private_method(module, "prepend_features", prepend_features);
  define_private_method(module, "extend_object", extend_object);
  define_method(
      module, "ancestors", +[](Module* self) -> Value { return ancestors_of(self); });
  define_method(module, "included_modules", included_modules);
  define_method(module, "include?", includes);
  define_method(module, "===", inlined<has_instance>(), {Intrinsic::has_instance});
  define_method(module, "<=>", compare);
  define_method(module, "<", is_ordered<-1, -1>);
  define_method(module, "<=", is_ordered<-1, 0>);
  define_method(module, ">", is_ordered<1, 1>);
  define_method(module, ">=", is_ordered<0, 1>);
  define_private_method(
      singleton_class_of_cell(main_object), "include",
      +[](Value, Rest modules) -> Value { return include(TRY(definee_of_main()), modules); });
}

}  // namespace shinku
