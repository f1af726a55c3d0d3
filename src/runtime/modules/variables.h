// Constants, class variables and globals.
#pragma once

#include "runtime/modules/watchpoint.h"

namespace shinku {

struct Constant : CellOf<CellType::constant> {
  enum : uint8_t { private_flag = 1, deprecated_flag = 2 };
  Field<Value> value;     // undefined while it waits for an autoload.
  Field<Value> autoload;  // False if there is none.
  Field<String*> path;    // Where it was set. Null for the core library's.
  int32_t line;
};

struct ConstantLookup {
  Value value;
  bool cacheable;  // Not if it came from const_missing, warns, or is still being autoloaded.
};
// As `Name` and `scope::Name` do it, with autoload, visibility and const_missing.
Result<ConstantLookup> lookup_constant(Cref* cref, Symbol name);
Result<ConstantLookup> lookup_scoped_constant(Value scope, Symbol name);
// undefined if `Name` or `scope::Name` would need const_missing. A pending autoload counts, and gives nil.
Value peek_constant(Cref* cref, Symbol name);
Value peek_scoped_constant(Module* scope, Symbol name);

Constant* own_constant(Module* module, Symbol name);  // Null if there is none.
// As assignment does it: checks for frozen, warns, names an anonymous module and calls const_added.
Status assign_constant(Module* module, Symbol name, Value value);
// For the core library: it only stores the value and names an anonymous module.
void define_constant(Module* module, std::string_view name, Value value);

// Where `def` defines, and where a constant is assigned, in this scope.
Result<Module*> definee_of(Cref* cref);
Result<Module*> constant_owner_of(Cref* cref);

Result<Module*> class_variable_owner_of(Cref* cref);
Value get_class_variable(Module* module, Symbol name);  // undefined if absent.
Status set_class_variable(Module* module, Symbol name, Value value);

// Its watchpoint is valid while it is plain: no hooks, no traces, and not an alias.
struct Global : CellOf<CellType::global, Watchpoint> {
  using Getter = Value (*)(Global*);
  using Setter = Status (*)(Global*, Value);
  Field<Value> value;    // undefined until it is assigned. Hooks may use it as they like.
  Field<Value> hooks;    // Whatever Ruby hooks and traces need.
  Field<Global*> alias;  // What it stands for, or null.
  Getter getter;
  Setter setter;
  Symbol name;
};
// Makes it if need be.
Global* global_named(Symbol name);
Value read_global(Global* global);
Status write_global(Global* global, Value value);
bool is_global_defined(Global* global);
void alias_global(Symbol new_name, Symbol old_name);
// With no getter it reads `value`. With no setter it is read-only.
Global* define_global(std::string_view name, Global::Getter getter, Global::Setter setter);

}  // namespace shinku
