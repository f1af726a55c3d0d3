// Calling methods by name, and what happens when there is none.
#include "bytecode/instructions.h"
#include "core/module/scope.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/calls/foreign_frame.h"
#include "runtime/calls/function.h"
#include "runtime/calls/tracing.h"
#include "runtime/modules/call_record.h"
#include "runtime/values/array.h"
#include "runtime/values/string.h"

namespace shinku {

namespace {

[[gnu::always_inline]] inline Value call_without_name(CallRecord* record, CallArguments arguments, Block* block) {
  arguments.slots[1] = arguments.slots[0];
  return call_record(record, arguments.without_first(), block);
}

Value send_by_name(CallArguments arguments, Block* block, uint16_t flags) {
  if (arguments.positional_count() == 0) return raise(classes.argument_error, "no method name given");
  TRY(check_stack());
  Value receiver = arguments.slots[0];
  LookupName given = TRY(coerce_to_lookup_name(arguments.slots[1]));
  Symbol name = given.identifier();
  if (!name) [[unlikely]]
    return call_method_missing(receiver, given.symbol(), arguments.without_first(), block, MissingReason::undefined);
  CallRecord* record = record_for_shape(shape_id_of(receiver), name);
  if (record->is_callable(flags != 0) && !traces_builtins()) return call_without_name(record, arguments, block);
  return send(receiver, name, arguments.without_first(), block, {.flags = flags, .cref = refining_scope(name)});
}

// Only a name that a method has had can be at hand. A chain of sends, which could use up the stack, has more arguments.
Value send_any(Value* slots, CallInfo info, Cell*, Block* block) {
  constexpr uint32_t most_arguments = 8;
  if (info.bits - 1 < most_arguments && slots[1].is_symbol() && !traces_builtins()) {
    CallRecord* record = recent_record_for_shape(shape_id_of(slots[0]), slots[1].peek_symbol());
    if (record && record->is_callable(true)) return call_without_name(record, {slots, info}, block);
  }
  return send_by_name({slots, info}, block, CallFlags::allows_private);
}

Value public_send(Value self, CallArguments arguments, Block* block) {
  arguments.slots[0] = self;
  return send_by_name(arguments, block, 0);
}

Value is_responding_to(Value self, LookupName given, Optional<Value> include_all) {
  bool any = include_all && include_all->is_truthy();
  Module* klass = dispatch_class_of(self);
  Symbol name = given.identifier();
  Method* method = name ? find_refined_method(klass, name, refining_scope(name)) : nullptr;
  if (method && method->has(unimplemented_method_flag)) return Value::boolean(false);
  if (method && (any || method->visibility == Visibility::public_method)) return Value::boolean(true);
  Method* fallback = find_method(klass, "respond_to_missing?"_sym);
  if (!fallback || (fallback->is_core() && fallback->defined_in == classes.kernel)) return Value::boolean(false);
  Value slots[] = {self, given.symbol(), Value::boolean(any)};
  return Value::boolean(TRY(invoke(fallback, self, {slots, {2}})).is_truthy());
}

String* explain_missing(MissingReason reason, Symbol name, Value receiver) {
  switch (reason) {
    case MissingReason::private_method: return format_message({"private method '", name, "' called for ", receiver});
    case MissingReason::protected_method:
      return format_message({"protected method '", name, "' called for ", receiver});
    case MissingReason::variable:
      return format_message({"undefined local variable or method '", name, "' for ", receiver});
    case MissingReason::super_call: return format_message({"super: no superclass method '", name, "' for ", receiver});
    default: return format_message({"undefined method '", name, "' for ", receiver});
  }
}

// Whether the program's call had no receiver or self for one, or went through `send`.
bool is_private_call() {
  FrameView frame{};
  walk_frames([&](const FrameView& view) {
    Method* method = view.context ? view.context->method.get() : nullptr;
    if (view.is_user_code() && (!method || method->name != "method_missing"_sym)) frame = view;
    return !frame.function;
  });
  const Code* pc = frame.function ? frame.function->code + frame.pc : nullptr;
  std::optional<CallFlags> flags = pc ? find_operand<CallFlags>(pc) : std::nullopt;
  if (!flags || flags->has(CallFlags::allows_private)) return flags.has_value();
  Symbol called = frame.function->unit->symbol(find_operand<Name>(pc).value_or(Name{0}).index);
  return called == "send"_sym || called == "__send__"_sym;
}

Value method_missing(Value self, Rest arguments) {
  if (arguments.empty() || !arguments[0].is_symbol()) return raise(classes.argument_error, "no method name given");
  MissingReason reason = last_missing_reason();
  Value receiver = TRY(call_primitive("describe_receiver"_sym, self));
  bool is_variable = reason == MissingReason::variable;
  Value error = TRY(new_exception(is_variable ? classes.name_error : classes.no_method_error,
                                  explain_missing(reason, arguments[0].peek_symbol(), receiver)));
  set_ivar(error.as_cell(), "name"_sym, arguments[0]);
  set_ivar(error.as_cell(), "receiver"_sym, self);
  if (!is_variable) {
    set_ivar(error.as_cell(), "args"_sym, new_array(arguments.subspan(1)));
    set_ivar(error.as_cell(), "private_call"_sym, Value::boolean(is_private_call()));
  }
  return raise_exception(error);
}

}  // namespace

BUILTINS {
  define_method(classes.basic_object, "__send__", send_any, {Intrinsic::send});
  define_method(classes.kernel, "send", send_any, {Intrinsic::send});
  define_method(classes.kernel, "public_send", public_send, {Intrinsic::public_send});
  define_method(classes.kernel, "respond_to?", is_responding_to, {Intrinsic::responds_to});
  define_private_method(
      classes.kernel, "respond_to_missing?", +[](Value, Value, Value) { return Value::boolean(false); });
  define_private_method(classes.basic_object, "method_missing", method_missing);
  own_method(classes.basic_object, "method_missing"_sym)->set_flag(Method::frameless_flag);
  define_primitive(
      "main_object", +[](Value) -> Value { return main_object; });
  define_primitive(
      "singleton?", +[](Value object) { return Value::boolean(dispatch_class_of(object)->is_singleton()); });
}

}  // namespace shinku
