// Defining methods, classes and modules as a program does it: with the checks, warnings and hooks.
#pragma once

#include "runtime/modules/method.h"

namespace shinku {

// `def name` and `def object.name`. context is that of the code in which the definition stands.
Status define_in_scope(Context* context, Symbol name, Function* body);
Status define_on_object(Context* context, Value object, Symbol name, Function* body);

// For a program to hold. That of a class gets its own singleton class, so that it answers as a metaclass should.
Result<Module*> exposed_singleton_class_of(Value object);
// `class scope::Name < superclass` and `module scope::Name`: finds or makes it. What is not written is undefined.
Result<Module*> open_class(Cref* cref, Value scope, Symbol name, Value superclass);
Result<Module*> open_module(Cref* cref, Value scope, Symbol name);

// Installs the method under its own name and visibility, except that initialize and its kin become private.
Status add_method(Module* module, Method* method);
// The same with the scope's default visibility, and a copy on the module itself after module_function. cref may be
// null.
Status add_method_in_scope(Cref* cref, Module* module, Method* method);
// For `alias` and `undef`, the module is definee_of(cref).
Status alias_method(Module* module, Symbol new_name, Symbol old_name);
Status undefine_method(Module* module, Symbol name);
Status remove_method(Module* module, Symbol name);
Status set_visibility(Module* module, Symbol name, Visibility visibility);

// Calls method_added or singleton_method_added.
Status announce_added(Module* module, Symbol name);
// The method that alias, private and their kin act on: a module also reaches Object's. Raises if there is none.
Result<Method*> method_to_change(Module* module, Symbol name);
// A copy that counts as first defined in whichever module gets it.
Method* transplant_method(const Method* method, Symbol name);
// Gives a new class its superclass, unless that cannot be inherited from.
Status set_superclass(Module* klass, Value superclass);

// Raises FrozenError, in the words that Ruby uses for a change to a module's methods.
Status check_methods_mutable(Module* module);
// "undefined method 'name' for class 'Module'"
[[gnu::cold]] Unwind raise_undefined_method(Module* module, Symbol name);

}  // namespace shinku
