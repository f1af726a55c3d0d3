// Module's methods for constants and class variables.
#include "runtime/modules/constants.h"

#include "core/encoding/encoding.h"
#include "core/module/names.h"
#include "core/module/scope.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/modules/class_variables.h"
#include "runtime/modules/watchpoint.h"
#include "runtime/parallel/turns.h"
#include "runtime/threads/ractor.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"

namespace shinku {

namespace {

bool inherits(Optional<Value> inherit) { return !inherit || inherit->is_truthy(); }

// Follows a name or a path such as "A::B". step gets each module, name and search, and whether it is the last one. It
// returns the constant's value, or undefined to give up.
template <class Step>
Value follow_path(Module* start, Value path, bool inherit, Step step) {
  ConstantSearch search = inherit ? ConstantSearch::inherited : ConstantSearch::own;
  if (path.is_symbol())
    return step(start, TRY(coerce_to_lookup_name_of(path, NameKind::constant, start)), search, true);
  String* text = copy_string(TRY(coerce_to_string(path)));
  if (!is_ascii_compatible(text->encoding())) {
    return raise(classes.argument_error, "invalid class path encoding (non ASCII)");
  }
  std::string_view rest = text->bytes();
  Value scope = start;
  if (rest.size() > 2 && rest.starts_with("::")) {
    rest.remove_prefix(2);
    scope = classes.object;
  }
  while (true) {
    size_t end = rest.find("::");
    bool is_last = end == std::string_view::npos;
    bool is_malformed = end == 0 || (!is_last && end + 2 == rest.size());
    String* part = is_malformed ? text : new_string(rest.substr(0, end), text->encoding());
    LookupName name = TRY(coerce_to_lookup_name(part));
    if (kind_of_name(name.text(), name.encoding()) != NameKind::constant)
      TRY(coerce_to_lookup_name_of(name.symbol(), NameKind::constant, scope));  // It raises.
    if (!scope.is<Module>()) return raise(classes.type_error, TRY(inspect(scope)), " does not refer to class/module");
    scope = TRY(step(scope.as<Module>(), name, search, is_last));
    if (is_last || scope.is_undefined()) return scope;
    rest.remove_prefix(end + 2);
    if (inherit) search = ConstantSearch::scoped;
  }
}

Value read_constant(Module* scope, LookupName given, ConstantSearch search, bool) {
  Symbol name = given.symbol();
  FoundConstant found = is_pinned(name) ? TRY(load_constant(scope, name, search)) : FoundConstant{};
  if (!found.constant) return report_missing_constant(scope, name);
  TRY(check_constant_read(found.owner, name, found.constant->value, false));
  TRY(warn_if_deprecated(found, name));
  return found.constant->value;
}

// At the end of the path, the Constant itself.
Value locate_constant(Module* scope, LookupName given, ConstantSearch search, bool is_last) {
  Symbol name = given.identifier();
  Constant* constant = name ? TRY((is_last ? find_constant : load_constant)(scope, name, search)).constant : nullptr;
  if (!constant) return Value::undefined();
  return is_last ? Value(constant) : constant->value;
}

Value const_get(Module* self, Value path, Optional<Value> inherit) {
  return follow_path(self, path, inherits(inherit), read_constant);
}

Value is_const_defined(Module* self, Value path, Optional<Value> inherit) {
  return Value::boolean(!TRY(follow_path(self, path, inherits(inherit), locate_constant)).is_undefined());
}

Array* location_of(const Constant* constant) {
  return constant->path ? array_of(constant->path.get(), Value::fixnum(constant->line)) : new_array();
}

Value const_source_location(Module* self, Value path, Optional<Value> inherit) {
  // While its file is being loaded, an autoload is no constant but still has a place.
  auto locate = [](Module* scope, LookupName name, ConstantSearch search, bool is_last) {
    Constant* own = is_last ? own_constant(scope, name.identifier()) : nullptr;
    return own ? Value(own) : locate_constant(scope, name, search, is_last);
  };
  auto* constant = TRY(follow_path(self, path, inherits(inherit), locate)).try_as<Constant>();
  if (!constant) return Value::nil();
  Value autoload = constant->autoload;
  if (!autoload.is_truthy() || TRY(call_primitive("autoloading_here?"_sym, autoload)).is_truthy())
    return location_of(constant);
  return new_array(get_ivar(autoload, "location"_sym).as<Array>()->elements());
}

Value const_set(Module* self, Value name, Value value) {
  TRY(assign_constant(self, TRY(coerce_to_name(name, NameKind::constant, self)), value));
  return value;
}

Result<Constant*> fetch_own_constant(Module* module, Symbol name) {
  if (Constant* constant = own_constant(module, name)) return constant;
  Value shown = TRY(call_primitive("name_for_error"_sym, module));
  return raise_name_error(classes.name_error, module, name, {"constant ", shown, "::", name, " not defined"});
}

Value remove_const(Module* self, LookupName given) {
  Symbol name = given.symbol();
  if (kind_of_name(name) != NameKind::constant) {
    return raise_name_error(classes.name_error, self, name,
                            {"'", name, "' is not allowed as a constant variable name"});
  }
  TRY(check_mutable(self));
  if (!own_constant(self, name) && TRY(find_constant(self, name, ConstantSearch::scoped)).constant) {
    return raise_name_error(classes.name_error, self, name, {"cannot remove ", self, "::", name});
  }
  Constant* constant = TRY(fetch_own_constant(self, name));
  delete_constant(self, name);
  TRY(warn_if_deprecated({self, constant}, name));
  return constant->value->is_undefined() ? Value::nil() : constant->value;
}

template <uint8_t Flag, bool On>
Value flag_constants(Mutable<Module> self, Rest names) {
  if (names.empty()) {
    TRY(warn(WarningLevel::verbose, {current.frame->context->method->name, " with no argument is just ignored"}));
  }
  for (Value name : names) {
    Symbol symbol = TRY(coerce_to_lookup_name(name)).symbol();
    TRY(fetch_own_constant(self, symbol))->set_flag(Flag, On);
    invalidate_constant(symbol);
  }
  return self.value();
}

// Keeps the first entry of each name.
void gather(Hash* table, Hash* all) {
  if (!table) return;
  all->reserve(std::bit_ceil(all->size() + table->size()));
  for (auto [name, entry] : *table) static_cast<void>(all->add(name, entry));
}

void gather_inherited_constants(Module* module, Hash* all) {
  gather(module->constants, all);
  for (Module* ancestor : Ancestors(module)) {
    if (ancestor == classes.object && module != classes.object) break;
    if (ancestor != module) gather(ancestor->constants, all);
  }
}

Array* public_constant_names(Hash* all) {
  Array* names = new_array();
  for (auto [name, entry] : *all) {
    if (!entry.as_cell()->has(Constant::private_flag) && kind_of_name(name.as_symbol()) == NameKind::constant) {
      names->push(name);
    }
  }
  return names;
}

Value constants(Module* self, Optional<Value> inherit) {
  Hash* all = new_identity_hash();
  inherits(inherit) ? gather_inherited_constants(self, all) : gather(self->constants, all);
  return public_constant_names(all);
}

Value constants_in_scope(Module* self, Optional<Value> inherit) {
  if (inherit || self != classes.module) return constants(self, inherit);
  Hash* all = new_identity_hash();
  Module* innermost = nullptr;
  for (Cref* cref = calling_cref(); cref; cref = cref->parent) {
    if (!cref->module || cref->has(Cref::from_block_eval)) continue;
    gather(cref->module->constants, all);
    if (!innermost) innermost = cref->module;
  }
  gather_inherited_constants(innermost ? innermost : classes.object, all);
  return public_constant_names(all);
}

// False if the name is taken.
Value add_autoload(Module* module, ToSymbol name, Value autoload) {
  if (kind_of_name(name) != NameKind::constant) {
    return raise_name_error(classes.name_error, module, name, {"autoload must be constant name: ", name.value});
  }
  run_alone_to_change(module);
  TRY(check_mutable(module));
  Constant* previous = own_constant(module, name);
  if (previous && (!previous->value->is_undefined() ||
                   TRY(call_primitive("autoload_running?"_sym, previous->autoload.get())).is_truthy())) {
    return Value::boolean(false);
  }
  set_ivar(autoload.as_cell(), "location"_sym, new_array());
  Constant* constant = store_constant(module, name, Value::undefined(), previous ? previous->flags : 0, autoload);
  set_ivar(autoload.as_cell(), "location"_sym, location_of(constant));
  return Value::boolean(true);
}

Value find_autoload(Module* module, LookupName name, Value inherit) {
  for (Module* ancestor : Ancestors(module)) {
    Constant* constant =
        inherit.is_truthy() || ancestor == module ? own_constant(ancestor, name.identifier()) : nullptr;
    if (constant) return constant->autoload->is_truthy() ? constant->autoload : Value::nil();
  }
  return Value::nil();
}

// What a failed try has assigned is the loader's again when it starts another.
Value start_autoload(Module* module, ToSymbol name, Value autoload) {
  run_alone_to_change(module);
  Constant* constant = own_constant(module, name);
  if (constant && constant->autoload.get() == autoload)
    constant->value.set(constant, get_ivar(autoload, "partial"_sym));
  return Value::nil();
}

// Makes the constant ordinary, or removes it if the file did not set it. After a failure it waits for another try.
// Returns whether it was removed.
Value finish_autoload(Module* module, ToSymbol name, Value autoload, Value succeeded) {
  run_alone_to_change(module);
  Constant* constant = own_constant(module, name);
  if (!constant || constant->autoload.get() != autoload) return Value::boolean(false);
  bool is_missing = succeeded.is_truthy() && constant->value->is_undefined();
  if (is_missing) {
    delete_constant(module, name);
  } else if (succeeded.is_truthy()) {
    constant->autoload.set(constant, Value::boolean(false));
  } else {
    set_ivar(autoload.as_cell(), "partial"_sym, constant->value);
    constant->value.set(constant, Value::undefined());
  }
  return Value::boolean(is_missing);
}

Value autoload_scope(Value) {
  FrameView frame = user_frame();
  Cref* cref = frame.function ? frame.context->cref.get() : nullptr;
  while (cref && !cref->module) cref = cref->parent;
  Module* module = cref ? cref->module.get() : classes.object;
  while (module->is_singleton()) module = module->superclass;
  return module;
}

Result<LookupName> class_variable_name(Module* module, Value name) {
  return coerce_to_lookup_name_of(name, NameKind::class_variable, module);
}

Value class_variable_get(Module* self, Value name) {
  return fetch_class_variable(self, TRY(class_variable_name(self, name)).symbol());
}

Value class_variable_set(Module* self, Value name, Value value) {
  TRY(set_class_variable(self, TRY(coerce_to_name(name, NameKind::class_variable, self)), value));
  return value;
}

Value is_class_variable_defined(Module* self, Value given_name) {
  Symbol name = TRY(class_variable_name(self, given_name)).identifier();
  return Value::boolean(name && has_class_variable(self, name));
}

Value class_variables(Module* self, Optional<Value> inherit) {
  Hash* all = new_identity_hash();
  gather(self->class_variables, all);
  if (inherits(inherit))
    for_each_class_variable_holder(self, [&](Module* holder) { gather(holder->class_variables, all); });
  Array* names = new_array();
  for (auto [name, value] : *all) names->push(name);
  return names;
}

Value remove_class_variable(Module* self, Value given_name) {
  Symbol name = TRY(class_variable_name(self, given_name)).symbol();
  TRY(check_mutable(self));
  Value value = self->class_variables ? self->class_variables->find_identical(name) : Value::undefined();
  if (!value.is_undefined()) {
    self->class_variables->remove_identical(name);
    invalidate_constant(name);
    return value;
  }
  Value shown = TRY(call_primitive("name_for_error"_sym, self));
  if (has_class_variable(self, name)) {
    return raise_name_error(classes.name_error, self, name, {"cannot remove ", name, " for ", shown});
  }
  return raise_name_error(classes.name_error, self, name, {"class variable ", name, " not defined for ", shown});
}

Value const_missing(Module* self, LookupName name) { return raise_missing_constant(self, name.symbol()); }

}  // namespace

BUILTINS {
  Module* module = classes.module;
  define_method(module, "const_get", const_get);
  define_method(module, "const_set", const_set);
  define_method(module, "const_defined?", is_const_defined);
  define_method(module, "const_source_location", const_source_location);
  define_method(module, "const_missing", const_missing);
  own_method(module, "const_missing"_sym)->set_flag(Method::frameless_flag);
  define_private_method(module, "remove_const", remove_const);
  define_method(module, "constants", constants);
  define_singleton_method(module, "constants", constants_in_scope);
  define_method(module, "private_constant", flag_constants<Constant::private_flag, true>);
  define_method(module, "public_constant", flag_constants<Constant::private_flag, false>);
  define_method(module, "deprecate_constant", flag_constants<Constant::deprecated_flag, true>);
  define_primitive("add_autoload", add_autoload);
  define_primitive("find_autoload", find_autoload);
  define_primitive("start_autoload", start_autoload);
  define_primitive("finish_autoload", finish_autoload);
  define_primitive("autoload_scope", autoload_scope);

  define_method(module, "class_variable_get", class_variable_get);
  define_method(module, "class_variable_set", class_variable_set);
  define_method(module, "class_variable_defined?", is_class_variable_defined);
  define_method(module, "class_variables", class_variables);
  define_method(module, "remove_class_variable", remove_class_variable);
}

}  // namespace shinku
