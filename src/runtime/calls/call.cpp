#include "runtime/calls/call.h"

#include <algorithm>

#include "runtime/calls/foreign_frame.h"
#include "runtime/calls/function.h"
#include "runtime/calls/tracing.h"
#include "runtime/errors/errors.h"
#include "runtime/errors/warnings.h"
#include "runtime/hooks.h"
#include "runtime/modules/call_record.h"
#include "runtime/modules/module.h"
#include "runtime/threads/thread_state.h"

namespace shinku {

static Value invoke_visibly(Method* method, Value receiver, CallArguments arguments, Block* block) {
  arguments.slots[0] = receiver;
  return traces_builtins() ? invoke_traced(method, arguments, block) : invoke(method, receiver, arguments, block);
}

// Null unless a program has defined it.
static Method* find_override(Value receiver, Symbol name) {
  Module* klass = dispatch_class_of(receiver);
  Method* method = klass->has(Module::plain_hooks_flag) ? nullptr : record_for_class(klass, name)->method;
  return method && !method->is_core() ? method : nullptr;
}

static Result<bool> ask(Method* method, Value receiver, Symbol name, bool include_private, uint32_t count = 2) {
  Value slots[] = {receiver, name, Value::boolean(include_private)};
  return TRY(invoke(method, receiver, {slots, {count}})).is_truthy();
}

static Status warn_of_short_respond_to(Method* method, Value receiver, Symbol name) {
  Module* klass = dispatch_class_of(receiver);
  TRY(warn(WarningLevel::deprecated,
           {klass->is_singleton() ? receiver : Value(klass), klass->is_singleton() ? "." : "#", "respond_to?(:", name,
            ") uses the deprecated method signature, which takes one parameter"}));
  Function* function = method->function();
  return warn_at(WarningLevel::deprecated, function->unit->path, function->image->start.line,
                 {"respond_to? is defined here"});
}

// An override may take the name alone.
static Result<bool> ask_respond_to(Method* method, Value receiver, Symbol name, bool include_private) {
  Function* function = method->function();
  if (function && function->image->parameters.required > 2) {
    return raise(classes.argument_error, "respond_to? must accept 1 or 2 arguments (requires ",
                 function->image->parameters.required, ")");
  }
  bool takes_one =
      function && function->image->parameters.positional_registers() == 1 && function->image->parameters.required == 1;
  if (include_private && takes_one) TRY(warn_of_short_respond_to(method, receiver, name));
  return ask(method, receiver, name, include_private, include_private && !takes_one ? 2 : 1);
}

bool is_visible(const Method* method, const Caller& caller) {
  if (method->visibility == Visibility::public_method || (caller.flags & CallFlags::allows_private) != 0) return true;
  if (method->visibility == Visibility::private_method || caller.self.is_undefined()) return false;
  Module* owner = method->owner;
  return is_kind_of(caller.self, owner->is_refinement() ? owner->attached->as<Module>() : owner);
}

Value call_method_missing(Value receiver, Symbol name, CallArguments arguments, Block* block, MissingReason reason) {
  TRY(check_stack());
  Method* handler = find_method(dispatch_class_of(receiver), "method_missing"_sym);
  if (!handler || name == "method_missing"_sym) handler = own_method(classes.basic_object, "method_missing"_sym);
  if (!handler || handler->kind == MethodKind::undefined) {
    return raise(classes.no_method_error, "undefined method '", name, "' for an instance of ", class_of(receiver));
  }
  current.missing_reason = static_cast<uint8_t>(reason);
  if (name == "method_missing"_sym && arguments.count() == 0) return invoke(handler, receiver, arguments, block);
  constexpr size_t most_stack_arguments = 8;
  if (arguments.count() > most_stack_arguments) return invoke(handler, receiver, arguments.with_first(name), block);
  Value room[most_stack_arguments + 3] = {receiver, name};
  std::copy_n(arguments.slots + 1, arguments.count() + (arguments.info.has(CallInfo::keyword_names) ? 1 : 0), room + 2);
  return invoke_visibly(handler, receiver, {room, {arguments.info.bits + 1}}, block);
}

MissingReason last_missing_reason() { return static_cast<MissingReason>(current.missing_reason); }

[[gnu::noinline]] static Value send_carefully(Value receiver, Symbol name, CallArguments arguments, Block* block,
                                              const Caller& caller) {
  Method* method = find_refined_method(dispatch_class_of(receiver), name, caller.cref);
  if (method && is_visible(method, caller)) [[likely]]
    return invoke_visibly(method, receiver, arguments, block);
  MissingReason reason = caller.flags & CallFlags::variable_call ? MissingReason::variable : MissingReason::undefined;
  if (method) {
    bool is_private = method->visibility == Visibility::private_method;
    reason = is_private ? MissingReason::private_method : MissingReason::protected_method;
  }
  return call_method_missing(receiver, name, arguments, block, reason);
}

Value send(Value receiver, Symbol name, CallArguments arguments, Block* block, const Caller& caller) {
  TRY(check_stack());  // Builtins can recurse through here with no Ruby frame between.
  CallRecord* record = record_for_class(dispatch_class_of(receiver), name);
  if (!record->is_callable((caller.flags & CallFlags::allows_private) != 0) || traces_builtins())
    return send_carefully(receiver, name, arguments, block, caller);
  arguments.slots[0] = receiver;
  return (*record->entry)(arguments.slots, arguments.info, record->method, block);
}

Result<bool> responds_to(Value receiver, Symbol name, bool include_private) {
  if (Method* custom = find_override(receiver, "respond_to?"_sym)) {
    return ask_respond_to(custom, receiver, name, include_private);
  }
  Method* method = find_method(dispatch_class_of(receiver), name);
  if (method && method->has(unimplemented_method_flag)) return false;
  if (method && (include_private || method->visibility == Visibility::public_method)) return true;
  if (has_plain_hooks(dispatch_class_of(receiver))) return false;
  Method* dynamic = find_override(receiver, "respond_to_missing?"_sym);
  return dynamic ? ask(dynamic, receiver, name, include_private) : false;
}

Value call_if_possible(Value receiver, Symbol name, Values arguments) {
  Method* custom = find_override(receiver, "respond_to?"_sym);
  if (custom && !TRY(ask_respond_to(custom, receiver, name, true))) return Value::undefined();
  if (find_method(dispatch_class_of(receiver), name)) {
    return arguments.empty() ? call(receiver, name) : send(receiver, name, make_arguments(arguments));
  }
  if (has_plain_hooks(dispatch_class_of(receiver))) return Value::undefined();
  Method* dynamic = find_override(receiver, "respond_to_missing?"_sym);
  if (dynamic && !TRY(ask(dynamic, receiver, name, true))) return Value::undefined();
  if (!find_override(receiver, "method_missing"_sym)) return Value::undefined();
  Value result = send(receiver, name, make_arguments(arguments));
  // Unless the receiver claimed to have the method, a NoMethodError just says that it has not.
  if (!result.is_unwind() || custom || dynamic) return result;
  return rescue(classes.no_method_error).is_undefined() ? result : Value::undefined();
}

Result<bool> values_equal(Value left, Value right) {
  if (left == right) return true;
  if (left.is_fixnum() && right.is_fixnum()) return false;
  return TRY(call(left, "=="_sym, right)).is_truthy();
}

}  // namespace shinku
