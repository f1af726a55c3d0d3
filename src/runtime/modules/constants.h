// What reflection needs of constants, beyond variables.h.
//
// A Constant with an `autoload` (an object that core/module/autoload.rb makes) is not ready. The fiber that is loading
// it sees its value as soon as that is assigned; every other one waits until the file has finished.
#pragma once

#include "runtime/modules/variables.h"

namespace shinku {

enum class ConstantSearch : uint8_t {
  own,
  scoped,     // The ancestors, but not Object's own constants unless the search starts there.
  inherited,  // The ancestors, and for a module Object's too.
};

struct FoundConstant {
  Module* owner = nullptr;
  Constant* constant = nullptr;  // Null if there is none.
};
// It runs autoloads, so what it finds has a value.
Result<FoundConstant> load_constant(Module* scope, Symbol name, ConstantSearch search);
// It counts an autoload that has yet to run.
Result<FoundConstant> find_constant(Module* scope, Symbol name, ConstantSearch search);

// What `Name` in a Cref, or `scope::Name` in a Module, gives without running any Ruby. Undefined unless that may be
// cached.
Value settled_constant(Value key, Symbol name);
Status warn_if_deprecated(FoundConstant found, Symbol name);
// Calls const_missing. private_owner is the module that has the constant but hides it, if that is the reason.
Value report_missing_constant(Module* scope, Symbol name, Module* private_owner = nullptr);
// What Module#const_missing does.
[[gnu::cold]] Unwind raise_missing_constant(Module* scope, Symbol name);

// Puts a new entry in the table, placed at the caller's line.
Constant* store_constant(Module* module, Symbol name, Value value, uint8_t flags = 0, Value autoload = Value());
void delete_constant(Module* module, Symbol name);
// Gives a module the name that goes with being this constant, unless it has a better one.
void name_module(Module* module, Module* outer, Symbol name);
// As Outer::Name, or Name alone for Object's.
String* constant_path(Module* outer, Symbol name);

}  // namespace shinku
