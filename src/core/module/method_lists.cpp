// Listing the methods of modules and objects.
#include <bit>

#include "runtime/calls/builtin.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"

namespace shinku {

namespace {

// A set of visibilities, with one more member for methods that undef_method has hidden.
enum Selection : unsigned {
  public_ones = 1,
  protected_ones = 2,
  private_ones = 4,
  undefined_ones = 8,
  callable_ones = 3
};

bool is_selected(const Method* method, unsigned selection) {
  if (method->kind == MethodKind::undefined) return (selection & undefined_ones) != 0;
  return (selection >> static_cast<unsigned>(method->visibility) & 1) != 0;
}

// Of the entries that share a name, the first one counts.
class MethodList {
 public:
  explicit MethodList(unsigned selection) : selection_(selection) {}

  void add(Module* module) {
    if (!module->methods) return;
    seen_->reserve(std::bit_ceil(seen_->size() + module->methods->size()));
    for (auto [name, entry] : *module->methods.get()) {
      if (seen_->add(name, entry).value && is_selected(entry.as<Method>(), selection_)) names_->push(name);
    }
  }
  [[nodiscard]] Array* names() const { return names_; }

 private:
  unsigned selection_;
  Hash* seen_ = new_hash();
  Array* names_ = new_array();
};

bool is_wanted(Optional<Value> flag) { return !flag || flag->is_truthy(); }

template <unsigned Selected>
Value instance_methods(Module* self, Optional<Value> inherited) {
  MethodList list(Selected);
  if (is_wanted(inherited)) {
    for (Module* ancestor : Ancestors(self)) list.add(ancestor);
    for (Module* ancestor : Ancestors(self->is_refinement() ? self->attached->as<Module>() : nullptr))
      list.add(ancestor);
  } else {
    list.add(self);
  }
  return list.names();
}

template <unsigned Selected>
Value object_methods(Value self, Optional<Value> inherited) {
  MethodList list(Selected);
  for (Module* ancestor : Ancestors(dispatch_class_of(self))) {
    list.add(ancestor);
    if (!is_wanted(inherited) && ancestor->is_class() && !ancestor->is_singleton()) break;
  }
  return list.names();
}

Value singleton_methods(Value self, Optional<Value> inherited) {
  MethodList list(callable_ones);
  if (!is_wanted(inherited) && dispatch_class_of(self)->attached.get() != self) return list.names();
  for (Module* klass = dispatch_class_of(self); klass->is_singleton(); klass = klass->superclass) {
    list.add(klass);
    if (!is_wanted(inherited)) break;
    if (!klass->chain) continue;
    for (Value module : klass->chain->elements()) list.add(module.as<Module>());
  }
  return list.names();
}

Value methods(Value self, Optional<Value> regular) {
  return (is_wanted(regular) ? object_methods<callable_ones> : singleton_methods)(self, regular);
}

template <unsigned Selected>
Value is_method_defined(Module* self, LookupName given, Optional<Value> inherited) {
  Symbol name = given.identifier();
  if (!name) return Value::boolean(false);
  Method* method = is_wanted(inherited) ? find_method(self, name) : own_method(self, name);
  if (!method && is_wanted(inherited) && self->is_refinement())
    method = find_method(self->attached->as<Module>(), name);
  return Value::boolean(method && is_selected(method, Selected));
}

}  // namespace

BUILTINS {
  Module* module = classes.module;
  define_method(module, "instance_methods", instance_methods<callable_ones>);
  define_method(module, "public_instance_methods", instance_methods<public_ones>);
  define_method(module, "protected_instance_methods", instance_methods<protected_ones>);
  define_method(module, "private_instance_methods", instance_methods<private_ones>);
  define_method(
      module, "undefined_instance_methods",
      +[](Module* self) { return instance_methods<undefined_ones>(self, Value::boolean(false)); });
  define_method(module, "method_defined?", is_method_defined<callable_ones>);
  define_method(module, "public_method_defined?", is_method_defined<public_ones>);
  define_method(module, "protected_method_defined?", is_method_defined<protected_ones>);
  define_method(module, "private_method_defined?", is_method_defined<private_ones>);

  Module* kernel = classes.kernel;
  define_method(kernel, "methods", methods);
  define_method(kernel, "public_methods", object_methods<public_ones>);
  define_method(kernel, "protected_methods", object_methods<protected_ones>);
  define_method(kernel, "private_methods", object_methods<private_ones>);
  define_method(kernel, "singleton_methods", singleton_methods);
}

}  // namespace shinku
