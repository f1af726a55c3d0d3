// What a module knows outside the collected heap. Its references are weak.
#pragma once

#include <vector>

#include "runtime/modules/module.h"

namespace shinku {

struct ModuleLinks {
  std::vector<Module*> dependents;  // As dependents_of gives them.
  std::vector<uint32_t> shape_ids;
  uint32_t bare_shape_id = 0;   // Unlike the rest, it is read without the global lock.
  uint32_t overflow_count = 0;  // Of instances, since they were last given more slots.
  std::vector<Symbol> refined_names;
  size_t added_dependent_count = 0;  // The dead ones too.
  size_t old_dependent_count = 0;    // So many of the first have survived a collection.
};

// Registers the sweeper that drops dead dependents.
void initialize_module_links();
void add_dependent(Module* module, Module* dependent);
void destroy_links(Module* module);

// Visits the module and all whose ancestors include it. The visitor must not allocate.
template <class Visit>
void for_each_descendant(Module* module, Visit&& visit) {
  std::vector<Module*> pending{module};
  while (!pending.empty()) {
    Module* next = pending.back();
    pending.pop_back();
    visit(next);
    // Whatever includes an including module is a direct dependent too.
    if (next != module && !next->is_class()) continue;
    pending.insert(pending.end(), next->links->dependents.begin(), next->links->dependents.end());
  }
}

}  // namespace shinku
