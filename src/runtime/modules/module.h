// Classes and modules: their place among their ancestors, and their tables.
#pragma once

#include "runtime/objects/object.h"

namespace shinku {

struct ModuleLinks;
using Allocator = Value (*)(Module* klass);

struct Module : Object {
  static bool matches(const Cell* cell) { return is_module_type(cell->type); }

  enum : uint8_t {
    class_flag = 1,
    singleton_flag = 2,
    refinement_flag = 4,
    initialized_flag = 8,
    permanent_name_flag = 16,
    core_flag = 32,         // It is there before any program or library.
    plain_hooks_flag = 64,  // See has_plain_hooks.
  };
  static constexpr uint8_t singleton_mark = 0x20;  // Where extensions look for singleton_flag.

  Field<Module*> superclass;
  // Its own stretch of the ancestors: what is prepended, itself, then what is included. Null if that is only itself.
  // A change replaces the Array.
  Field<Array*> chain;
  // Tables by Symbol. Each is null until it has an entry.
  Field<Hash*> methods;
  Field<Hash*> constants;
  Field<Hash*> class_variables;
  Field<Hash*> call_records;
  Field<String*> name;    // The full path, frozen. Null if anonymous.
  Field<Value> attached;  // A singleton class's object, or the module that a refinement refines.
  Allocator allocator;    // Inherited when the class is made. Null if it has no instances of its own.
  ModuleLinks* links;
  // Of a new instance, found at the first allocation.
  uint32_t instance_shape_id;
  uint8_t instance_slots;
  CellType instance_type;
  uint16_t reserved_slots;  // Inline slots that instances need beyond what the methods assign.
  uint32_t depth;           // How many superclasses it has.

  [[nodiscard]] bool is_class() const { return has(class_flag); }
  [[nodiscard]] bool is_singleton() const { return has(singleton_flag); }
  [[nodiscard]] bool is_refinement() const { return has(refinement_flag); }
};

struct BuiltinClasses {
  Module* none;
#define CLASS(member, name, superclass, outer) Module* member;
#define MODULE(member, name, outer) Module* member;
#include "runtime/classes.def"
};
extern BuiltinClasses classes;
extern Object* main_object;

// None of these call hooks such as inherited or included, or check for frozen.
Module* allocate_module(Module* klass, uint8_t flags);
// Gives an allocated class its superclass, allocator and metaclass.
void initialize_class(Module* klass, Module* superclass);
Module* new_class(Module* superclass);
Module* new_module();
// Makes a class or module, and the constant that names it.
Module* define_class(Module* outer, std::string_view name, Module* superclass);
Module* define_module(Module* outer, std::string_view name);
// For the class and the subclasses that exist. Null forbids allocation.
void set_allocator(Module* klass, Allocator allocator);
Value allocate_instance(Module* klass);

// As Kernel#class, which skips singleton classes.
Module* class_of(Value value);
// Makes it if need be. Raises for numbers and symbols.
Result<Module*> singleton_class_of(Value value);
Module* singleton_class_of_cell(Cell* object);

// False, with no change, if it would make a cycle.
bool include_module(Module* target, Module* module);
bool prepend_module(Module* target, Module* module);

// Whether ancestor is module or one of its ancestors.
bool has_ancestor(Module* module, Module* ancestor);
// The same for an ancestor that is a class.
inline bool descends_from(Module* module, Module* klass) {
  while (module->depth > klass->depth) module = module->superclass;
  return module == klass;
}
inline bool is_kind_of(Value value, Module* module) { return has_ancestor(dispatch_class_of(value), module); }
Array* ancestors_of(Module* module);  // A new Array.
// Direct subclasses, singleton classes among them, and the modules whose chain has this one. A new Array.
Array* dependents_of(Module* module);

// For messages: its name, or the likes of #<Class:0x000...>. It runs no Ruby.
String* display_name(Module* module);

// Walks the ancestors in order: `for (Module* ancestor : Ancestors(klass))`.
class Ancestors {
 public:
  explicit Ancestors(Module* start) { enter(start); }
  [[nodiscard]] Ancestors begin() const { return *this; }
  [[nodiscard]] std::nullptr_t end() const { return nullptr; }
  bool operator!=(std::nullptr_t) const { return host_ != nullptr; }
  Module* operator*() const { return next_ ? next_->as<Module>() : host_; }
  void operator++() {
    if (!next_ || ++next_ == last_) enter(host_->superclass);
  }

 private:
  void enter(Module* host);

  Module* host_ = nullptr;
  const Value* next_ = nullptr;
  const Value* last_ = nullptr;
};

}  // namespace shinku
