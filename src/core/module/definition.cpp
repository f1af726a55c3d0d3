#include "core/module/definition.h"

#include <algorithm>

#include "core/module/scope.h"
#include "interpreter/unused_block.h"
#include "runtime/boot.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/calls/function.h"
#include "runtime/calls/tracing.h"
#include "runtime/errors/warnings.h"
#include "runtime/modules/call_record.h"
#include "runtime/modules/constants.h"
#include "runtime/parallel/turns.h"
#include "runtime/values/string.h"

namespace shinku {

namespace {

// Those that every object or module starts with do nothing.
bool is_default_hook(const Method* method) {
  if (!method || !method->is_core()) return false;
  Module* owner = method->defined_in;
  return owner == classes.module || owner == classes.class_class || owner == classes.basic_object;
}

Status call_hook(Value receiver, Symbol hook, Value argument) {
  if (!is_booting && (traces_builtins() || !is_default_hook(find_method(dispatch_class_of(receiver), hook))))
    TRY(call(receiver, hook, argument));
  return success;
}

Status announce(Module* module, Symbol hook, Symbol singleton_hook, Symbol name) {
  return module->is_singleton() ? call_hook(module->attached, singleton_hook, name) : call_hook(module, hook, name);
}

void install(Module* module, Method* method) {
  if (module->is_refinement()) note_refined_method(module->attached->as<Module>(), method->name);
  install_method(module, method);
}

bool is_always_private(Symbol name) {
  return name == "initialize"_sym || name == "initialize_copy"_sym || name == "initialize_clone"_sym ||
         name == "initialize_dup"_sym || name == "respond_to_missing?"_sym;
}

bool is_marker(const Method* method) {
  return method->kind == MethodKind::inherited || method->kind == MethodKind::undefined;
}

bool is_vital(Symbol name) { return name == "object_id"_sym || name == "__id__"_sym || name == "__send__"_sym; }

bool is_called_for_every_object(Symbol name) {
  return name == "initialize"_sym || name == "method_missing"_sym || name == "respond_to?"_sym ||
         name == "respond_to_missing?"_sym;
}

// The calls that are made without a lookup, here or in CRuby.
bool is_inlined(const Module* module, Symbol name) {
  constexpr std::string_view names[] = {"[]=",    "length", "size",    "empty?", "succ",    "=~",
                                        "freeze", "-@",     "max",     "min",    "hash",    "call",
                                        "nil?",   "<=>",    "default", "pack",   "include?"};
  Module* const owners[] = {classes.integer, classes.float_class, classes.string,     classes.array,
                            classes.hash,    classes.symbol,      classes.nil_class,  classes.true_class,
                            classes.regexp,  classes.proc,        classes.false_class};
  return std::ranges::count(owners, module) > 0 &&
         (std::ranges::count(names, text_of(name)) > 0 || std::ranges::count(operator_methods, text_of(name)) > 0);
}

Status warn_of_slowdown(Module* module, Symbol name) {
  Method* old = is_warning_enabled(WarningLevel::performance) ? own_method(module, name) : nullptr;
  if (!old || !old->is_core() || !is_inlined(module, name)) return success;
  return warn(WarningLevel::performance,
              {"Redefining '", module, "#", name, "' disables interpreter and JIT optimizations"});
}

Status warn_of_redefinition(Module* module, const Method* method) {
  if (is_booting) return success;
  Symbol name = method->name;
  if (is_vital(name) && !method->is_core() && !module->is_refinement()) {
    Method* inherited = find_method(module, name);
    if (inherited && inherited->is_core()) {
      TRY(warn(WarningLevel::always, {"redefining '", name, "' may cause serious problems"}));
    }
  }
  if (module == classes.object && method->function() && is_called_for_every_object(name)) {
    TRY(warn(WarningLevel::always, {"redefining Object#", name, " may cause infinite loop"}));
  }
  TRY(warn_of_slowdown(module, name));
  Method* old = own_method(module, name);
  if (!is_warning_enabled(WarningLevel::verbose)) return success;
  if (!old || is_marker(old) || old->has(Method::aliased_flag) || old->name != old->original_name) return success;
  if (old->kind == method->kind && old->payload.get() == method->payload.get() && old->native == method->native) {
    return success;
  }
  Function* body = old->function();
  if (!body || body->is_core()) return warn(WarningLevel::verbose, {"method redefined; discarding old ", name});
  return warn(WarningLevel::verbose,
              {"method redefined; discarding old ", name, "\n", body->unit->path.get(), ":", body->image->start.line,
               ": warning: previous definition of ", name, " was here"});
}

Status warn_of_loss(const char* action, Symbol name) {
  if (!is_vital(name) && name != "initialize"_sym) return success;
  return warn(WarningLevel::always, {action, " '", name, "' may cause serious problems"});
}

// The constant that a class or module definition reopens, or null.
Result<Constant*> constant_to_reopen(Module* outer, Value scope, Symbol name) {
  FoundConstant found = TRY(load_constant(outer, name, ConstantSearch::own));
  if (found.constant && !scope.is_undefined() && found.constant->has(Constant::private_flag)) {
    TRY(report_missing_constant(outer, name, found.owner));
  }
  return found.constant;
}

Result<Module*> outer_module(Cref* cref, Value scope) {
  if (scope.is_undefined()) return constant_owner_of(cref);
  if (scope.is<Module>()) return scope.as<Module>();
  return raise(classes.type_error, TRY(inspect(scope)), " is not a class/module");
}

Unwind raise_other_kind(const Constant* constant, Symbol name, const char* kind) {
  if (!constant->path) return raise(classes.type_error, name, " is not a ", kind);
  return raise(classes.type_error, name, " is not a ", kind, "\n", constant->path.get(), ":", constant->line,
               ": previous definition of ", name, " was here");
}

Status check_is_class(Value superclass) {
  if (superclass.is<Module>() && superclass.as<Module>()->is_class()) return success;
  return raise(classes.type_error, "superclass must be an instance of Class (given an instance of ",
               class_of(superclass), ")");
}

}  // namespace

Status announce_added(Module* module, Symbol name) {
  return announce(module, "method_added"_sym, "singleton_method_added"_sym, name);
}

Status check_methods_mutable(Module* module) {
  if (!module->is_singleton()) return check_mutable(module);
  Value object = module->attached;
  if (module->is_frozen() || object.is_frozen()) return raise_frozen(object);
  return success;
}

Unwind raise_undefined_method(Module* module, Symbol name) {
  Value shown = TRY(call_primitive("name_for_error"_sym, module));
  return raise_name_error(
      classes.name_error, module, name,
      {"undefined method '", name, "' for ", module->is_class() ? "class" : "module", " '", shown, "'"});
}

Status add_method(Module* module, Method* method) {
  run_alone_to_change(module);
  TRY(check_methods_mutable(module));
  if (is_always_private(method->name) && !module->is_singleton()) method->visibility = Visibility::private_method;
  TRY(warn_of_redefinition(module, method));
  install(module, method);
  return announce_added(module, method->name);
}

Method* transplant_method(const Method* method, Symbol name) {
  Method* copy = copy_method(method);
  copy->name = name;
  copy->visibility = Visibility::public_method;
  copy->defined_in.set(copy, nullptr);
  copy->occurrence = 0;
  return copy;
}

Status add_method_in_scope(Cref* cref, Module* module, Method* method) {
  if (!cref) return add_method(module, method);
  bool is_module_function = cref->has(Cref::module_function);
  method->visibility = is_module_function ? Visibility::private_method : cref->default_visibility;
  TRY(add_method(module, method));
  if (!is_module_function) return success;
  return add_method(singleton_class_of_cell(module), transplant_method(method, method->name));
}

Status define_in_scope(Context* context, Symbol name, Function* body) {
  Cref* cref = context->cref;
  Module* module = TRY(definee_of(cref));
  note_block_use(body);
  return add_method_in_scope(is_method_body(context) ? nullptr : cref, module, new_ruby_method(name, body, cref));
}

Status define_on_object(Context* context, Value object, Symbol name, Function* body) {
  note_block_use(body);
  return add_method(TRY(singleton_class_of(object)), new_ruby_method(name, body, context->cref));
}

Result<Module*> exposed_singleton_class_of(Value object) {
  Module* singleton = TRY(singleton_class_of(object));
  if (singleton->is_singleton() && object.is<Module>() && object.as<Module>()->is_class())
    singleton_class_of_cell(singleton);
  return singleton;
}

Result<Method*> method_to_change(Module* module, Symbol name) {
  Method* method = find_method(module, name);
  if (!method && module->is_refinement()) method = find_method(module->attached->as<Module>(), name);
  if (!method && !module->is_class()) method = find_method(classes.object, name);
  if (!method) return raise_undefined_method(module, name);
  return method;
}

Status alias_method(Module* module, Symbol new_name, Symbol old_name) {
  TRY(check_methods_mutable(module));
  Method* original = TRY(method_to_change(module, old_name));
  // A change of visibility in a module does not bring Object's method along.
  if (original->owner != original->defined_in && !module->is_refinement() &&
      has_ancestor(classes.object, original->defined_in) && !has_ancestor(module, original->defined_in)) {
    Method* own = own_method(original->owner, old_name);
    if (own && own->kind == MethodKind::inherited) return raise_undefined_method(module, old_name);
  }
  original->set_flag(Method::aliased_flag);
  Method* alias = copy_method(original);
  alias->name = new_name;
  if (is_booting) alias->original_name = new_name;  // CRuby defines each name of a core method by itself.
  return add_method(module, alias);
}

Status undefine_method(Module* module, Symbol name) {
  TRY(check_methods_mutable(module));
  TRY(warn_of_loss("undefining", name));
  TRY(warn_of_slowdown(module, name));
  Module* holder = module->is_refinement() && !find_method(module, name) ? module->attached->as<Module>() : module;
  // The core library may hide a method that a later file defines.
  if (!is_booting && !find_method(holder, name)) {
    bool is_metaclass = module->is_singleton() && module->attached->is<Module>();
    return raise_undefined_method(is_metaclass ? module->attached->as<Module>() : module, name);
  }
  install(module, new_marker_method(name, MethodKind::undefined));
  return announce(module, "method_undefined"_sym, "singleton_method_undefined"_sym, name);
}

Status remove_method(Module* module, Symbol name) {
  TRY(check_methods_mutable(module));
  TRY(warn_of_loss("removing", name));
  TRY(warn_of_slowdown(module, name));
  Method* method = own_method(module, name);
  if (!method || method->kind == MethodKind::undefined) {
    Value shown = TRY(call_primitive("name_for_error"_sym, module));
    return raise_name_error(classes.name_error, module, name, {"method '", name, "' not defined in ", shown});
  }
  uninstall_method(module, name);
  return announce(module, "method_removed"_sym, "singleton_method_removed"_sym, name);
}

Status set_visibility(Module* module, Symbol name, Visibility visibility) {
  TRY(check_methods_mutable(module));
  Method* own = own_method(module, name);
  if (own && own->kind == MethodKind::undefined) return raise_undefined_method(module, name);
  if ((own ? own : TRY(method_to_change(module, name)))->visibility == visibility) return success;
  Method* changed = own ? copy_method(own) : new_marker_method(name, MethodKind::inherited);
  changed->visibility = visibility;
  install(module, changed);
  return own ? success : announce_added(module, name);
}

Status set_superclass(Module* klass, Value superclass) {
  TRY(check_is_class(superclass));
  auto* parent = superclass.as<Module>();
  if (parent->is_singleton()) return raise(classes.type_error, "can't make subclass of singleton class");
  if (parent == classes.class_class) return raise(classes.type_error, "can't make subclass of Class");
  if (!parent->superclass && parent != classes.basic_object) {
    return raise(classes.type_error, "can't inherit uninitialized class");
  }
  initialize_class(klass, parent);
  return success;
}

Result<Module*> open_class(Cref* cref, Value scope, Symbol name, Value superclass) {
  if (!superclass.is_undefined()) TRY(check_is_class(superclass));
  Module* outer = TRY(outer_module(cref, scope));
  if (Constant* constant = TRY(constant_to_reopen(outer, scope, name))) {
    auto* klass = constant->value->try_as<Module>();
    if (!klass || !klass->is_class()) return raise_other_kind(constant, name, "class");
    if (superclass.is_undefined() || superclass == Value(klass->superclass.get())) return klass;
    return raise(classes.type_error, "superclass mismatch for class ", name);
  }
  Module* klass = allocate_module(classes.class_class, Module::class_flag);
  TRY(set_superclass(klass, superclass.is_undefined() ? classes.object : superclass));
  TRY(assign_constant(outer, name, klass));
  TRY(call_hook(klass->superclass.get(), "inherited"_sym, klass));
  return klass;
}

Result<Module*> open_module(Cref* cref, Value scope, Symbol name) {
  Module* outer = TRY(outer_module(cref, scope));
  if (Constant* constant = TRY(constant_to_reopen(outer, scope, name))) {
    auto* module = constant->value->try_as<Module>();
    if (!module || module->is_class()) return raise_other_kind(constant, name, "module");
    return module;
  }
  Module* module = new_module();
  TRY(assign_constant(outer, name, module));
  return module;
}

}  // namespace shinku
