#include "runtime/modules/class_variables.h"

#include "runtime/calls/builtin.h"
#include "runtime/errors/errors.h"
#include "runtime/modules/method.h"
#include "runtime/modules/recent_constants.h"
#include "runtime/threads/ractor.h"
#include "runtime/values/hash.h"

namespace shinku {

namespace {

struct Holders {
  Module* nearest = nullptr;
  Module* farthest = nullptr;
};

Holders find_holders(Module* module, Symbol name) {
  Holders holders;
  for_each_class_variable_holder(module, [&](Module* holder) {
    if (!holder->class_variables || holder->class_variables->find_identical(name).is_undefined()) return;
    if (!holders.nearest) holders.nearest = holder;
    holders.farthest = holder;
  });
  return holders;
}

// Null unless there is exactly one.
ConstantCache* cached_holder(Module* module, Symbol name) {
  if (ConstantCache* known = recent_constant(module, name)) return known;
  Watchpoint* watchpoint = constant_watchpoint(name);
  auto [nearest, farthest] = find_holders(module, name);
  return nearest && nearest == farthest ? keep_constant(watchpoint, module, name, nearest) : nullptr;
}

// Null if there is none.
Result<Module*> find_only_holder(Module* module, Symbol name) {
  TRY(check_class_variable_access(module, name));
  if (ConstantCache* known = cached_holder(module, name)) return known->value.as<Module>();
  auto [nearest, farthest] = find_holders(module, name);
  if (nearest == farthest) return nearest;
  return raise(classes.runtime_error, "class variable ", name, " of ", nearest, " is overtaken by ", farthest);
}

}  // namespace

Result<Module*> class_variable_owner_of(Cref* cref) {
  while (cref->parent && (cref->has(Cref::from_block_eval) || !cref->module || cref->module->is_singleton())) {
    cref = cref->parent;
  }
  if (!cref->parent) return raise(classes.runtime_error, "class variable access from toplevel");
  return cref->module.get();
}

ConstantCache* settle_class_variable(Cref* cref, Symbol name) {
  bool is_plain = cref->parent && cref->module && !cref->module->is_singleton() && !cref->has(Cref::from_block_eval);
  return is_plain && !ractors_exist ? cached_holder(cref->module, name) : nullptr;
}

bool has_class_variable(Module* module, Symbol name) {
  return recent_constant(module, name) || find_holders(module, name).nearest;
}

Value get_class_variable(Module* module, Symbol name) {
  Module* holder = TRY(find_only_holder(module, name));
  return holder ? holder->class_variables->find_identical(name) : Value::undefined();
}

Value fetch_class_variable(Module* module, Symbol name) {
  Value value = get_class_variable(module, name);
  if (!value.is_undefined()) return value;
  Value shown = TRY(call_primitive("name_for_error"_sym, module));
  return raise_name_error(classes.name_error, module, name, {"uninitialized class variable ", name, " in ", shown});
}

Status set_class_variable(Module* module, Symbol name, Value value) {
  Module* holder = TRY(find_only_holder(module, name));
  bool is_new = !holder;
  if (is_new) holder = module;
  // Claiming the module would get in the way of all who use its instance variables.
  if (is_new || holder->is_frozen()) TRY(check_mutable(holder));

  if (!holder->class_variables) holder->class_variables.publish(holder, new_identity_hash());
  holder->class_variables->store_identical(name, value);
  if (is_new) invalidate_constant(name);
  return success;
}

}  // namespace shinku
