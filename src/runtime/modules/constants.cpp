#include "runtime/modules/constants.h"

#include <utility>

#include "runtime/boot.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/calls/function.h"
#include "runtime/calls/tracing.h"
#include "runtime/errors/warnings.h"
#include "runtime/parallel/turns.h"
#include "runtime/threads/ractor.h"
#include "runtime/values/hash.h"
#include "runtime/values/string.h"

namespace shinku {

Constant* own_constant(Module* module, Symbol name) {
  return module->constants ? module->constants->find_identical(name).try_as<Constant>() : nullptr;
}

namespace {

// With `stop`, any autoload ends the search, even one that has given up.
enum class Autoloads : uint8_t { count, run, stop };

// Null if the module has no such constant, or its autoload gives none.
Result<Constant*> usable_constant(Module* module, Symbol name, Autoloads autoloads) {
  Constant* constant = own_constant(module, name);
  Value autoload = constant ? constant->autoload : Value();
  if (!autoload.is_truthy() || autoloads == Autoloads::stop) return constant;
  if (TRY(call_primitive("autoload_pending?"_sym, autoload)).is_truthy()) {
    if (autoloads == Autoloads::count) return constant;
    TRY(call_primitive("run_autoload"_sym, module, name, autoload));
  }
  constant = own_constant(module, name);
  if (!constant || !constant->value->is_undefined()) return constant;
  // Another thread may have put a new autoload in its place.
  return constant->autoload.get() == autoload ? nullptr : usable_constant(module, name, autoloads);
}

Result<FoundConstant> search_module(Module* scope, Symbol name, ConstantSearch search, Autoloads autoloads) {
  if (search == ConstantSearch::own) return FoundConstant{scope, TRY(usable_constant(scope, name, autoloads))};
  // A module's own constant comes before those of what is prepended to it.
  if (Constant* constant = TRY(usable_constant(scope, name, autoloads))) return FoundConstant{scope, constant};
  for (Module* ancestor : Ancestors(scope)) {
    if (ancestor == scope || (ancestor == classes.object && search == ConstantSearch::scoped)) continue;
    if (Constant* constant = TRY(usable_constant(ancestor, name, autoloads))) return FoundConstant{ancestor, constant};
  }
  if (search == ConstantSearch::scoped || scope->is_class()) return FoundConstant{};
  return search_module(classes.object, name, search, autoloads);
}

Cref* skip_block_evals(Cref* cref) {
  while (cref->has(Cref::from_block_eval) && cref->parent) cref = cref->parent;
  return cref;
}

// An instance_eval makes no singleton class just to read.
Module* module_for_reading(Cref* cref) { return cref->module ? cref->module : dispatch_class_of(cref->instance); }

Result<FoundConstant> search_lexically(Cref* cref, Symbol name, Autoloads autoloads) {
  for (Cref* level = cref; level->parent; level = level->parent) {
    if (level->has(Cref::from_block_eval)) continue;
    Module* module = module_for_reading(level);
    if (Constant* constant = TRY(usable_constant(module, name, autoloads))) return FoundConstant{module, constant};
  }
  return search_module(module_for_reading(skip_block_evals(cref)), name, ConstantSearch::inherited, autoloads);
}

bool is_in_core_code() {
  bool is_core = true;
  walk_frames([&](const FrameView& frame) {
    is_core = !frame.is_user_code();
    return false;
  });
  return is_core;
}

bool is_cacheable(const Constant* constant) {
  return !constant->has(Constant::deprecated_flag) && !constant->autoload->is_truthy();
}

Result<ConstantLookup> use(FoundConstant found, Symbol name, bool is_lexical) {
  Constant* constant = found.constant;
  if (other_ractor() && !is_in_core_code()) TRY(check_constant_read(found.owner, name, constant->value, is_lexical));
  ConstantLookup lookup{constant->value, is_cacheable(constant)};
  TRY(warn_if_deprecated(found, name));
  return lookup;
}

Value peek(Constant* constant) {
  if (!constant) return Value::undefined();
  return constant->value->is_undefined() ? Value::nil() : constant->value;
}

void set_name(Module* module, String* name) {
  name->freeze();
  module->name.publish(module, name);
}

// Only set while const_missing runs, whose caller keeps it alive.
thread_local Module* hiding_module;

}  // namespace

Result<FoundConstant> load_constant(Module* scope, Symbol name, ConstantSearch search) {
  return search_module(scope, name, search, Autoloads::run);
}
Result<FoundConstant> find_constant(Module* scope, Symbol name, ConstantSearch search) {
  return search_module(scope, name, search, Autoloads::count);
}

Status warn_if_deprecated(FoundConstant found, Symbol name) {
  if (!found.constant->has(Constant::deprecated_flag)) return success;
  Value outer = found.owner == classes.object ? Value(new_string()) : found.owner;
  return warn(WarningLevel::deprecated, {"constant ", outer, "::", name, " is deprecated"});
}

Value report_missing_constant(Module* scope, Symbol name, Module* private_owner) {
  hiding_module = private_owner;
  Value result = call(scope, "const_missing"_sym, name);
  hiding_module = nullptr;
  return result;
}

Unwind raise_missing_constant(Module* scope, Symbol name) {
  if (Module* owner = std::exchange(hiding_module, nullptr)) {
    return raise_name_error(classes.name_error, owner, name, {"private constant ", owner, "::", name, " referenced"});
  }
  if (scope == classes.object) {
    return raise_name_error(classes.name_error, scope, name, {"uninitialized constant ", name});
  }
  Value shown = TRY(call_primitive("name_for_error"_sym, scope));
  return raise_name_error(classes.name_error, scope, name, {"uninitialized constant ", shown, "::", name});
}

Result<ConstantLookup> lookup_constant(Cref* cref, Symbol name) {
  FoundConstant found = TRY(search_lexically(cref, name, Autoloads::run));
  if (found.constant) return use(found, name, found.owner != classes.object);
  return ConstantLookup{TRY(report_missing_constant(module_for_reading(skip_block_evals(cref)), name)), false};
}

Result<ConstantLookup> lookup_scoped_constant(Value scope, Symbol name) {
  auto* module = scope.try_as<Module>();
  if (!module) return raise(classes.type_error, TRY(inspect(scope)), " is not a class/module");
  FoundConstant found = TRY(load_constant(module, name, ConstantSearch::scoped));
  if (found.constant && !found.constant->has(Constant::private_flag)) return use(found, name, false);
  return ConstantLookup{TRY(report_missing_constant(module, name, found.owner)), false};
}

Value settled_constant(Value key, Symbol name) {
  auto* scope = key.try_as<Module>();
  Constant* constant = (scope ? search_module(scope, name, ConstantSearch::scoped, Autoloads::stop)
                              : search_lexically(key.as<Cref>(), name, Autoloads::stop))
                           .value.constant;
  bool is_settled = constant && is_cacheable(constant) && !(scope && constant->has(Constant::private_flag));
  return is_settled ? constant->value.get() : Value::undefined();
}

Value peek_constant(Cref* cref, Symbol name) {
  return peek(TRY(search_lexically(cref, name, Autoloads::count)).constant);
}

Value peek_scoped_constant(Module* scope, Symbol name) {
  Constant* constant = TRY(find_constant(scope, name, ConstantSearch::scoped)).constant;
  return constant && constant->has(Constant::private_flag) ? Value::undefined() : peek(constant);
}

String* constant_path(Module* outer, Symbol name) {
  if (outer == classes.object) return new_string(text_of(name), encoding_of(name));
  String* path = format_message({outer->name ? outer->name.get() : default_to_s(outer), "::", name});
  if (path->is_ascii()) path->set_encoding(EncodingId::us_ascii);
  return path;
}

void name_module(Module* module, Module* outer, Symbol name) {
  if (module->has(Module::permanent_name_flag)) return;
  bool permanent = outer == classes.object || outer->has(Module::permanent_name_flag);
  if (module->name && !permanent) return;
  set_name(module, constant_path(outer, name));
  if (!permanent) return;
  module->set_flag(Module::permanent_name_flag);
  if (!module->constants) return;
  for (auto [inner_name, entry] : *module->constants.get()) {
    if (auto* inner = entry.as<Constant>()->value->try_as<Module>()) name_module(inner, module, inner_name.as_symbol());
  }
}

Constant* store_constant(Module* module, Symbol name, Value value, uint8_t flags, Value autoload) {
  run_alone_to_change(module);
  RuntimeLock lock;
  auto* constant = heap::allocate<Constant>(CellType::constant);
  constant->flags = flags;
  constant->value.set(constant, value);
  constant->autoload.set(constant, autoload);
  if (FrameView frame = is_booting ? FrameView{} : user_frame(); frame.function) {
    constant->path.set(constant, frame.function->unit->path);
    constant->line = frame.line();
  }
  if (!module->constants) module->constants.publish(module, new_runtime_table());
  module->constants->store_identical(name, constant);
  invalidate_constant(name);
  if (auto* inner = value.try_as<Module>()) name_module(inner, module, name);
  return constant;
}

void delete_constant(Module* module, Symbol name) {
  run_alone_to_change(module);
  RuntimeLock lock;
  module->constants->remove_identical(name);
  invalidate_constant(name);
}

void define_constant(Module* module, std::string_view name, Value value) {
  Constant* constant = store_constant(module, intern(name), value);
  constant->path.set(constant, nullptr);
}

Status assign_constant(Module* module, Symbol name, Value value) {
  run_alone_to_change(module);
  TRY(check_mutable(module));
  TRY(check_constant_write(value));
  Constant* previous = own_constant(module, name);
  Value autoload = previous ? previous->autoload : Value::boolean(false);
  bool still_loading =
      autoload.is_truthy() && TRY(call_primitive("join_autoload"_sym, module, name, autoload)).is_truthy();
  if (previous && !previous->value->is_undefined() && !still_loading) {
    TRY(warn(WarningLevel::always, {"already initialized constant ", constant_path(module, name)}));
    if (previous->path) {
      TRY(warn_at(WarningLevel::always, previous->path, previous->line,
                  {"previous definition of ", name, " was here"}));
    }
  }
  store_constant(module, name, value, previous ? previous->flags : 0, still_loading ? autoload : Value());
  if (!is_booting && (traces_builtins() || !has_core_method(module, "const_added"_sym)))
    TRY(call(module, "const_added"_sym, name));
  return success;
}

Result<Module*> definee_of(Cref* cref) {
  if (!cref->module) cref->module.publish(cref, TRY(singleton_class_of(cref->instance)));
  return cref->module.get();
}

Result<Module*> constant_owner_of(Cref* cref) { return definee_of(skip_block_evals(cref)); }

}  // namespace shinku
