// What the core library's own calls reach. CRuby writes it in C, so a program's patches must not change it.
#pragma once

#include "runtime/modules/method.h"

namespace shinku {

// In place of a CallRecord's `after`, it marks the lookups of such calls.
extern const Method core_caller;

// The method that the core library had for instances, unless a subclass's override counts. Otherwise the ordinary one.
Method* search_original_method(Module* klass, Symbol name);
// Before a change to this entry of a method table.
void keep_original_method(Module* module, Symbol name);

}  // namespace shinku
