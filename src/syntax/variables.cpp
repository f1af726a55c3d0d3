// Constants, class variables and back references, and the tests that `defined?` makes at run time.
#include "runtime/modules/variables.h"
#include "runtime/modules/call_record.h"

#include "core/regexp/regexp.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/modules/class_variables.h"
#include "runtime/parallel/ownership.h"
#include "runtime/parallel/updates.h"
#include "runtime/threads/ractor.h"
#include "runtime/values/string.h"

namespace shinku {

static Cref* cref_of(Value context) { return context.as<Context>()->cref; }

static Value object_class(Value) { return classes.object; }
static Value kernel_module(Value) { return classes.kernel; }

static Status warn_if_in_refinement(Cref* cref) {
  if (!cref->module || !cref->module->is_refinement() || !cref->has(Cref::from_block_eval)) return success;
  return warn(WarningLevel::always, {"not defined at the refinement, but at the outer class/module"});
}

static Value set_constant(Value context, Value name, Value value) {
  TRY(warn_if_in_refinement(cref_of(context)));
  TRY(assign_constant(TRY(constant_owner_of(cref_of(context))), name.as_symbol(), value));
  return value;
}

static Value set_scoped_constant(Value scope, Value name, Value value) {
  if (!scope.is<Module>()) return raise(classes.type_error, TRY(inspect(scope)), " is not a class/module");
  TRY(assign_constant(scope.as<Module>(), name.as_symbol(), value));
  return value;
}

static Value read_class_variable(Value context, Value name) {
  Module* owner = TRY(class_variable_owner_of(cref_of(context)));
  FrameView frame = current.is_parallel ? user_frame() : FrameView{};
  Intent intent = frame.function ? intent_at(frame.function, frame.pc) : Intent::none;
  if (intent == Intent::update_on_miss) {
    if (Value value = TRY(fetch_class_variable(owner, name.as_symbol())); value.is_truthy()) return value;
  }
  if (intent != Intent::none) {
    take_lock();
    note_update(frame.function);
  }
  return fetch_class_variable(owner, name.as_symbol());
}

static Value write_class_variable(Value context, Value name, Value value) {
  TRY(warn_if_in_refinement(cref_of(context)));
  TRY(set_class_variable(TRY(class_variable_owner_of(cref_of(context))), name.as_symbol(), value));
  return value;
}

static Value numbered_reference(Value number) {
  auto* match = get_special(Special::last_match).try_as<MatchData>();
  // The parser gives zero for a number that is too large.
  return match && number.as_fixnum() > 0 ? match->group(number.as_fixnum()) : Value::nil();
}

static Value named_capture(Value name) {
  auto* match = get_special(Special::last_match).try_as<MatchData>();
  return match ? match->group_at(name) : Value::nil();
}

static Value is_ivar_defined(Value self, Value name) {
  return Value::boolean(!get_ivar(self, name.as_symbol()).is_undefined());
}

static Value is_global_variable_defined(Value name) {
  TRY(check_global_access(global_named(name.as_symbol())));
  return Value::boolean(is_global_defined(global_named(name.as_symbol())));
}

static Value is_constant_defined(Value context, Value name) {
  return Value::boolean(!TRY(peek_constant(cref_of(context), name.as_symbol())).is_undefined());
}

static Value is_scoped_constant_defined(Value scope, Value name) {
  return Value::boolean(scope.is<Module>() &&
                        !TRY(peek_scoped_constant(scope.as<Module>(), name.as_symbol())).is_undefined());
}

static Value is_class_variable_defined(Value context, Value name) {
  // Unlike a read, this is allowed at the top level.
  Cref* cref = cref_of(context);
  while (cref->parent && (cref->has(Cref::from_block_eval) || !cref->module || cref->module->is_singleton())) {
    cref = cref->parent;
  }
  TRY(check_class_variable_access(cref->module, name.as_symbol()));
  if (has_class_variable(cref->module, name.as_symbol())) return Value::boolean(true);
  take_lock();  // It is about to be set, most likely.
  return Value::boolean(has_class_variable(cref->module, name.as_symbol()));
}

static Value responds_dynamically(Value receiver, Symbol name) {
  const Value arguments[] = {name, Value::boolean(false)};
  Value answer = TRY(call_if_possible(receiver, "respond_to_missing?"_sym, arguments));
  return answer.is_undefined() ? Value::boolean(false) : answer;
}

// caller is the self of a call with an explicit receiver.
static Value is_method_defined(Value context, Value receiver, Value name, Optional<Value> caller) {
  Method* method = find_refined_method(dispatch_class_of(receiver), name.as_symbol(), cref_of(context));
  bool is_refined = method && method->owner->is_refinement();
  if (!caller) return Value::boolean(is_refined || TRY(responds_to(receiver, name.as_symbol(), true)));
  if (!method) return responds_dynamically(receiver, name.as_symbol());
  if (method->visibility == Visibility::protected_method) return Value::boolean(is_kind_of(*caller, method->owner));
  return Value::boolean(method->visibility == Visibility::public_method);
}

static Value is_super_defined(Value context, Value self) {
  Method* method = context.as<Context>()->method;
  if (!method) return Value::boolean(false);
  bool is_plain = method->defined_in && !has_fact(method->original_name, NameFact::refined);
  Method* next = is_plain ? record_for_shape(shape_id_of(self), method->original_name, method)->method
                          : find_super_method(dispatch_class_of(self), method, cref_of(context));
  if (next) return Value::boolean(true);
  return responds_dynamically(self, method->original_name);
}

BUILTINS {
  define_primitive("syntax_object_class", object_class, {Intrinsic::object_class});
  define_primitive("syntax_kernel_module", kernel_module, {Intrinsic::kernel_module});
  define_primitive("syntax_set_constant", set_constant);
  define_primitive("syntax_set_scoped_constant", set_scoped_constant);
  define_primitive("syntax_get_class_variable", read_class_variable, {Intrinsic::get_class_variable});
  define_primitive("syntax_set_class_variable", write_class_variable);
  define_primitive("syntax_numbered_reference", numbered_reference);
  define_primitive("syntax_named_capture", named_capture);
  define_primitive("syntax_ivar_defined?", is_ivar_defined,
                   {Intrinsic::has_ivar, reads(is_ivar_defined), types::boolean});
  define_primitive("syntax_global_defined?", is_global_variable_defined);
  define_primitive("syntax_constant_defined?", is_constant_defined);
  define_primitive("syntax_scoped_constant_defined?", is_scoped_constant_defined);
  define_primitive("syntax_class_variable_defined?", is_class_variable_defined, {Intrinsic::has_class_variable});
  define_primitive("syntax_method_defined?", is_method_defined);
  define_primitive("syntax_super_defined?", is_super_defined);
}

}  // namespace shinku
