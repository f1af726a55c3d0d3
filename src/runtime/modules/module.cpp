// Making classes and modules, and singleton classes.
#include "runtime/modules/module.h"
#include "runtime/boot.h"

#include "runtime/errors/errors.h"
#include "runtime/modules/module_links.h"
#include "runtime/modules/variables.h"
#include "runtime/objects/coerce.h"
#include "runtime/objects/layout.h"
#include "runtime/parallel/runtime_lock.h"
#include "runtime/values/array.h"
#include "runtime/values/string.h"
#include "runtime/values/symbol.h"

namespace shinku {

BuiltinClasses classes;
Object* main_object;

static void link_to_superclass(Module* klass, Module* superclass) {
  klass->set_flag(Module::initialized_flag);
  if (!superclass) return;
  klass->superclass.set(klass, superclass);
  klass->depth = superclass->depth + 1;
  add_dependent(superclass, klass);
}

static Module* attach_singleton_class(Cell* object, Module* superclass) {
  // Until it has a metaclass of its own, it answers to the class methods of what it descends from.
  Module* singleton = allocate_module(dispatch_class_of(superclass), Module::class_flag | Module::singleton_flag);
  link_to_superclass(singleton, superclass);
  singleton->attached.set(singleton, object);
  if (object->is_frozen()) singleton->freeze();
  change_class(object, singleton);
  return singleton;
}

Module* allocate_module(Module* klass, uint8_t flags) {
  CellType type = (flags & Module::class_flag) != 0 ? CellType::class_module : CellType::mixin_module;
  auto* module = heap::allocate<Module>(type, klass ? bare_shape_id(klass) : 0);
  module->klass = klass;
  module->flags = flags | (!has_booted ? Module::core_flag : 0);
  module->set_mark(Module::singleton_mark, module->is_singleton());
  module->links = new ModuleLinks;
  heap::finalize_when_dead(module);

  return module;
}

void initialize_class(Module* klass, Module* superclass) {
  RuntimeLock lock;
  link_to_superclass(klass, superclass);
  if (superclass) klass->allocator = superclass->allocator;
  attach_singleton_class(klass, superclass ? singleton_class_of_cell(superclass) : classes.class_class);
}

Module* new_class(Module* superclass) {
  Module* klass = allocate_module(classes.class_class, Module::class_flag);
  initialize_class(klass, superclass);
  return klass;
}

Module* new_module() { return allocate_module(classes.module, Module::initialized_flag); }

// BUILTINS blocks run in no order, so two may ask for the same one.
template <class Make>
static Module* find_or_define(Module* outer, std::string_view name, Make make) {
  Constant* known = own_constant(outer, intern(name));
  if (known && known->value->is<Module>()) return known->value->as<Module>();
  Module* module = make();
  define_constant(outer, name, module);
  return module;
}

Module* define_class(Module* outer, std::string_view name, Module* superclass) {
  return find_or_define(outer, name, [&] { return new_class(superclass); });
}

Module* define_module(Module* outer, std::string_view name) { return find_or_define(outer, name, new_module); }

void set_allocator(Module* klass, Allocator allocator) {
  RuntimeLock lock;
  Allocator inherited = klass->allocator;
  klass->allocator = allocator;
  klass->instance_shape_id = 0;
  for (Module* subclass : klass->links->dependents) {
    if (!subclass->is_singleton() && subclass->allocator == inherited) set_allocator(subclass, allocator);
  }
}

Value allocate_instance(Module* klass) {
  if (klass->allocator) [[likely]]
    return klass->allocator(klass);
  if (klass->is_singleton()) return raise(classes.type_error, "can't create instance of singleton class");
  if (!klass->has(Module::initialized_flag)) return raise(classes.type_error, "can't instantiate uninitialized class");
  return raise(classes.type_error, "allocator undefined for ", klass);
}

Module* class_of(Value value) {
  Module* klass = dispatch_class_of(value);
  while (klass->is_singleton()) klass = klass->superclass;
  return klass;
}

static Module* own_singleton_class(Cell* object) {
  Module* klass = dispatch_class_of(object);
  return klass->is_singleton() && klass->attached.get() == object ? klass : nullptr;
}

Module* singleton_class_of_cell(Cell* object) {
  if (Module* own = own_singleton_class(object)) return own;
  claim(object, Access::write);
  RuntimeLock lock;
  if (Module* own = own_singleton_class(object)) return own;
  auto* as_class = Value(object).try_as<Module>();
  if (as_class && as_class->superclass)
    return attach_singleton_class(object, singleton_class_of_cell(as_class->superclass));
  return attach_singleton_class(object, dispatch_class_of(object));
}

// Such a String is shared by code that knows nothing of each other.
static bool is_deduplicated(Cell* cell) {
  return cell->shape_id == (shapes::string | 1) && deduplicate(copy_string(static_cast<String*>(cell))) == cell;
}

Result<Module*> singleton_class_of(Value value) {
  if (value.is_nil() || value.is_true() || value.is_false()) return dispatch_class_of(value);
  if (!value.is_cell() || value.is_float() || value.is_integer() || is_deduplicated(value.as_cell())) {
    return raise(classes.type_error, "can't define singleton");
  }
  if (value.is<String>() && !value.is_frozen()) TRY(check_mutable(value));  // Warns if it is chilled.
  return singleton_class_of_cell(value.as_cell());
}

String* display_name(Module* module) {
  if (module->name) return module->name;
  Value attached = module->attached;
  if (module->is_singleton()) {
    String* inner = attached.is<Module>() ? display_name(attached.as<Module>()) : default_to_s(attached);
    return format_message({MessagePart("#<Class:"), MessagePart(Value(inner)), MessagePart(">")});
  }
  return default_to_s(module);
}

}  // namespace shinku
