// Defining methods, classes and modules as a program does it: with the checks, warnings and hooks.
#pragma once

#include "runtime/method.h"

namespace shinku {

// `def name` and `def object.name`. context is that of the code in which the definition stands.
Status define_in_scope(Context* context, Symbol name, Function* body);
Status define_on_object(Context* context, Value object, Symbol name, Function* body);

// `class scope::Name < superclass` and `module scope::Name`: finds or makes it. What is not written is undefined.
Result<Module*> open_class(Cref* cref, Value scope, Symbol name, Value superclass);
Result<Module*> open_module(Cref* cref, Value scope, Symbol name);

// Installs the method under its own name and visibility, except that initialize and its kin become private.
Status add_method(Module* module, Method* method);
// The same with the scope's default visibility, and a copy on the module itself after module_function.
Status add_method_in_scope(Cref* cref, Module* module, Method* method);
// For `alias` and `undef`, the module is definee_of(cref).
Status alias_method(Module* module, Symbol new_name, Symbol old_name);
Status undefine_method(Module* module, Symbol name);
Status remove_method(Module* module, Symbol name);
Status set_visibility(Module* module, Symbol name, Visibility visibility);

// Raises FrozenError, in the words that Ruby uses for a change to a module's methods.
Status check_methods_mutable(Module* module);
// "undefined method 'name' for class 'Module'"
[[gnu::cold]] Unwind raise_undefined_method(Module* module, Symbol name);
// Raises TypeError unless the value is a class that can be inherited from.
Status check_inheritable(Value superclass);

}  // namespace shinku
