#include "runtime/modules/module_links.h"

#include <algorithm>

#include "heap/collector.h"
#include "runtime/objects/layout.h"
#include "runtime/parallel/runtime_lock.h"
#include "runtime/values/array.h"

namespace shinku {

static std::vector<Module*> with_young_dependents;
static std::vector<Module*> with_dependents;

static void drop_dead_dependents(ModuleLinks& links, size_t from) {
  auto& all = links.dependents;
  auto is_dead = [](Module* module) { return !heap::is_live(module); };
  all.erase(std::remove_if(all.begin() + static_cast<ptrdiff_t>(from), all.end(), is_dead), all.end());
  links.old_dependent_count = all.size();
}

static void sweep_links(heap::Collection kind) {
  for (Module* module : with_young_dependents) {
    if (!heap::is_live(module)) continue;
    bool was_listed = module->links->old_dependent_count > 0;
    drop_dead_dependents(*module->links, module->links->old_dependent_count);
    if (!was_listed && module->links->old_dependent_count > 0) with_dependents.push_back(module);
  }
  with_young_dependents.clear();
  if (kind == heap::Collection::minor) return;
  std::erase_if(with_dependents, [](Module* module) {
    if (heap::is_live(module)) drop_dead_dependents(*module->links, 0);
    return !heap::is_live(module) || module->links->dependents.empty();
  });
}

void initialize_module_links() { heap::add_weak_sweeper(sweep_links); }

void add_dependent(Module* module, Module* dependent) {
  RuntimeLock lock;
  ModuleLinks& links = *module->links;
  if (links.dependents.size() == links.old_dependent_count) with_young_dependents.push_back(module);
  links.dependents.push_back(dependent);
  links.added_dependent_count++;
}

void destroy_links(Module* module) {
  for (uint32_t shape_id : module->links->shape_ids) retire_shape(shape_id);
  delete module->links;
}

Array* dependents_of(Module* module) {
  RuntimeLock lock;
  // Allocating may drop some, so it comes before reading them.
  Array* result = new_array(module->links->dependents.size());
  for (Module* dependent : module->links->dependents) result->push(dependent);
  return result;
}

}  // namespace shinku
