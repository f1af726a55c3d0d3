// What reflection needs of class variables, beyond variables.h.
#pragma once

#include "runtime/modules/module.h"
#include "runtime/modules/variables.h"

namespace shinku {

// Visits the modules whose class variables this one sees, nearest first.
template <class Visit>
void for_each_class_variable_holder(Module* module, Visit visit) {
  if (module->is_singleton() && module->attached->is<Module>()) {
    visit(module);
    module = module->attached->as<Module>();
  }
  for (Module* ancestor : Ancestors(module)) visit(ancestor);
}

struct ConstantCache;
// Its value is the module that holds the variable. Null unless that is plain to see from this scope.
ConstantCache* settle_class_variable(Cref* cref, Symbol name);

bool has_class_variable(Module* module, Symbol name);
// Raises NameError if it is absent.
Value fetch_class_variable(Module* module, Symbol name);

}  // namespace shinku
