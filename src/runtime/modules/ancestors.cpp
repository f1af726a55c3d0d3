// The order of ancestors, and how include and prepend change it.
#include <algorithm>

#include "runtime/modules/call_record.h"
#include "runtime/modules/module_links.h"
#include "runtime/parallel/runtime_lock.h"
#include "runtime/parallel/turns.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"

namespace shinku {

namespace {

enum class Side : uint8_t { after, before };

Array* copy_chain(Module* module) { return module->chain ? new_array(module->chain->elements()) : array_of(module); }

// The size if it is absent.
size_t position_in(Values chain, Value module) { return std::ranges::find(chain, module) - chain.begin(); }

void invalidate_names_of(Module* added, Module* host) {
  if (added->methods) {
    for (auto [name, method] : *added->methods.get()) invalidate_method(host, name.as_symbol());
  }
  for (size_t index = 0; index < added->links->refined_names.size(); index++) {
    invalidate_method(host, added->links->refined_names[index]);
  }
  for (Hash* table : {added->constants.get(), added->class_variables.get()}) {
    if (!table) continue;
    for (auto [name, entry] : *table) invalidate_constant(name.as_symbol());
  }
}

// Inserts what the host lacks of `incoming` beside target, which is the host or in its chain.
void splice_into(Module* host, Module* target, Array* incoming, Side side, Values prepended) {
  Array* chain = copy_chain(host);
  size_t origin = position_in(chain->elements(), target);
  if (origin == chain->size()) return;
  size_t position = origin + 1;
  if (side == Side::before) {
    position = origin;
    while (position > 0 && position_in(prepended, chain->at(position - 1)) < prepended.size()) position--;
  }
  size_t first = target == host ? 0 : position;
  Array* added = new_array();
  for (Value module : incoming->elements()) {
    size_t last = side == Side::before ? origin + added->size() : chain->size();
    size_t known = first + position_in(chain->elements().subspan(first, last - first), module);
    if (known < last) {
      position = std::max(position, known + 1);
    } else if (side == Side::before || !host->superclass || !has_ancestor(host->superclass, module.as<Module>())) {
      if (position_in(chain->elements(), module) == chain->size()) add_dependent(module.as<Module>(), host);
      chain->splice(position++, 0, {&module, 1});
      added->push(module);
    }
  }
  chain->freeze();  // So that any thread may read it.
  host->chain.publish(host, chain);
  for (Value module : added->elements()) invalidate_names_of(module.as<Module>(), host);
}

bool mix_in(Module* target, Module* module, Side side) {
  run_alone_to_change(target);
  RuntimeLock lock;
  if (has_ancestor(module, target)) return false;
  Array* incoming = copy_chain(module);
  Array* before = copy_chain(target);
  Values prepended = before->elements().first(position_in(before->elements(), target));
  splice_into(target, target, incoming, side, prepended);
  if (target->is_class()) return true;
  for (Value host : dependents_of(target)->elements()) {
    splice_into(host.as<Module>(), target, incoming, side, prepended);
  }
  return true;
}

}  // namespace

void Ancestors::enter(Module* host) {
  host_ = host;
  next_ = nullptr;
  if (!host || !host->chain) return;
  Values chain = host->chain->elements();
  next_ = chain.data();
  last_ = next_ + chain.size();
}

bool include_module(Module* target, Module* module) { return mix_in(target, module, Side::after); }

bool prepend_module(Module* target, Module* module) { return mix_in(target, module, Side::before); }

bool has_ancestor(Module* module, Module* ancestor) {
  if (ancestor->is_class()) return module && descends_from(module, ancestor);
  for (; module; module = module->superclass) {
    if (module == ancestor) return true;
    if (!module->chain) continue;
    if (position_in(module->chain->elements(), ancestor) < module->chain->size()) return true;
  }
  return false;
}

Array* ancestors_of(Module* module) {
  Array* all = new_array();
  for (Module* ancestor : Ancestors(module)) all->push(ancestor);
  return all;
}

}  // namespace shinku
