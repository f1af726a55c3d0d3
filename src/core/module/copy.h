// Copying modules, for dup and clone.
#pragma once

#include "runtime/value.h"

namespace shinku {

// Gives the copy a singleton class like the original's, if that has one.
void copy_singleton_class(Cell* original, Cell* copy);
// Fills a module that has just been allocated.
Status copy_module(Module* original, Module* copy);
void freeze_with_singleton_class(Cell* object);
// As Kernel#clone, whatever the object's own `clone` does.
Value clone_object(Value object);

}  // namespace shinku
