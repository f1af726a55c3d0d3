#include "runtime/modules/original_methods.h"

#include <algorithm>

#include "runtime/boot.h"
#include "runtime/modules/call_record.h"
#include "runtime/modules/module.h"
#include "runtime/parallel/runtime_lock.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "runtime/values/symbol.h"

namespace shinku {

const Method core_caller{};

namespace {

// By module and name, for the entries that have been changed. nil where there was none.
Hash* originals;

bool is_core(const Module* module) {
  auto* attached = module->is_singleton() ? module->attached->try_as<Module>() : nullptr;
  return attached ? is_core(attached) : module->has(Module::core_flag);
}

Method* original_in(Module* module, Symbol name) {
  auto* changed = originals ? originals->find_identical(module).try_as<Hash>() : nullptr;
  Value kept = changed ? changed->find_identical(name) : Value::undefined();
  return kept.is_undefined() ? own_method(module, name) : kept.try_as<Method>();
}

// These are how objects are compared, converted, copied and walked, whatever their class.
bool is_protocol(std::string_view name) {
  constexpr std::string_view names[] = {"==",   "!=",         "===",       "=~",     "call", "clone",       "dup",
                                        "each", "each_entry", "each_pair", "freeze", "new",  "reverse_each"};
  return name.starts_with("to_") || std::ranges::count(names, name) != 0;
}

// CRuby works on the insides of these. The others, such as Numeric, Enumerable and IO, are meant to be filled in.
bool is_sealed(const Module* owner) {
  return std::ranges::count(
             std::initializer_list<const Module*>{classes.basic_object, classes.kernel, classes.module,
                                                  classes.class_class, classes.array, classes.hash, classes.string,
                                                  classes.range, classes.regexp, classes.match_data, classes.proc,
                                                  classes.struct_class, classes.time},
             owner) != 0;
}

bool is_overridden_below_core(Module* klass, Symbol name) {
  for (; klass && !is_core(klass); klass = klass->superclass) {
    Value alone = klass;
    for (Value entry : klass->chain ? klass->chain->elements() : Values(&alone, 1)) {
      if (!is_core(entry.as<Module>()) && own_method(entry.as<Module>(), name)) return true;
    }
  }
  return false;
}

}  // namespace

Method* search_original_method(Module* klass, Symbol name) {
  Method* ordinary = search_method(klass, name);
  for (Module* ancestor : Ancestors(klass)) {
    Method* original = is_core(ancestor) ? original_in(ancestor, name) : nullptr;
    if (!original) continue;
    if (original->kind == MethodKind::undefined || original->kind == MethodKind::inherited) break;
    // A private one, such as Kernel#puts, has nothing to do with another object's method of that name.
    bool yields =
        is_protocol(text_of(name)) || !is_sealed(ancestor) || original->visibility != Visibility::public_method;
    return yields && is_overridden_below_core(klass, name) ? ordinary : original;
  }
  return ordinary;
}

void keep_original_method(Module* module, Symbol name) {
  if (is_booting || !is_core(module)) return;
  auto* changed = made_once(originals, new_runtime_table)->find_identical(module).try_as<Hash>();
  if (!changed) originals->store_identical(module, changed = new_runtime_table());
  if (changed->find_identical(name).is_undefined())
    changed->store_identical(name, Value::cell_or_nil(own_method(module, name)));
}

}  // namespace shinku
