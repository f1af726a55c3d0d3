#include "runtime/errors/errors.h"
#include "runtime/hooks.h"
#include "runtime/objects/recursion.h"

#include <string>

#include "heap/machine.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/calls/tracing.h"
#include "runtime/errors/backtrace.h"
#include "runtime/errors/message_text.h"
#include "runtime/errors/warnings.h"
#include "runtime/threads/thread_state.h"
#include "runtime/values/integer.h"
#include "runtime/values/string.h"

namespace shinku {

static void append_text(String* message, std::string_view text, EncodingId encoding) {
  if (encoding != message->encoding() && is_ascii_compatible(encoding) && !is_ascii(text) && message->is_ascii()) {
    message->set_encoding(encoding);
  }
  message->append(text);
}

static String* describe(Value value) {
  if (auto* string = value.try_as<String>()) return string;
  if (auto* module = value.try_as<Module>()) return display_name(module);
  if (value.is_integer()) return integer_to_string(value);
  if (value.is_float()) return float_to_string(value.as_float());
  if (value.is_cell()) return default_to_s(value);
  return new_string(value.is_nil() ? "nil" : value.is_true() ? "true" : "false");
}

static void append_message_part(String* message, const MessagePart& part) {
  Value value = Value::from_bits(part.data);
  if (part.kind == MessagePart::Kind::text) {
    message->append({part.text, part.data});
  } else if (part.kind == MessagePart::Kind::number) {
    message->append(std::to_string(static_cast<int64_t>(part.data)));
  } else if (value.is_symbol()) {
    append_text(message, text_of(value.peek_symbol()), encoding_of(value.peek_symbol()));
  } else {
    String* text = describe(value);
    append_text(message, text->bytes(), text->encoding());
  }
}

String* format_message(Message message) {
  String* result = new_string();
  for (const MessagePart& part : message) append_message_part(result, part);
  return result;
}

static Value new_bare_exception(Module* error_class, Value message) {
  Value exception = TRY(allocate_instance(error_class));
  set_ivar(exception.as_cell(), "message"_sym, message);
  return exception;
}

Value new_exception(Module* error_class, Value message) {
  Method* initializer = find_method(error_class, "initialize"_sym);
  if (!initializer || (initializer->is_core() && !has_ancestor(error_class, classes.system_call_error))) {
    Value bare = TRY(new_bare_exception(error_class, message));
    if (traces_builtins()) TRY(fire_skipped_call(bare, "initialize"_sym, bare));
    return bare;
  }
  Value exception = TRY(allocate_instance(error_class));
  TRY(call(exception, "initialize"_sym, message));
  return exception;
}

Value make_exception(CallArguments arguments) {
  uint32_t count = arguments.count();
  if (count > 3) return raise_arity(count, 0, 3);
  Value source = arguments.slots[1];
  Value backtrace = count == 3 ? arguments.slots[3] : Value::undefined();
  if (count == 1 && !source.is<Module>() && !is_kind_of(source, classes.exception)) {
    if (String* message = TRY(try_coerce_to_string(source))) return new_exception(classes.runtime_error, message);
  }
  CallArguments message{arguments.slots + 1, {count > 1}};
  Method* maker = traces_builtins() ? nullptr : find_method(dispatch_class_of(source), "exception"_sym);
  Value exception =
      TRY(maker ? invoke(maker, source, message) : call_if_possible(source, "exception"_sym, message.values()));
  if (exception.is_undefined()) return raise(classes.type_error, "exception class/object expected");
  if (!is_kind_of(exception, classes.exception)) return raise(classes.type_error, "exception object expected");
  if (!backtrace.is_undefined()) TRY(call(exception, "set_backtrace"_sym, backtrace));
  return exception;
}

static bool is_caused_by(Value exception, Value origin) {
  for (; exception.is_truthy(); exception = get_ivar_or_nil(exception, "cause"_sym)) {
    if (exception == origin) return true;
  }
  return false;
}

Status attach_cause(Value exception, Value cause) {
  if (cause.is_undefined()) {
    if (!get_ivar(exception, "cause"_sym).is_undefined()) return success;
    cause = current.error;
    if (!is_kind_of(cause, classes.exception) || is_caused_by(cause, exception)) return success;
  } else if (cause == exception || cause.is_nil()) {
    return success;
  } else if (!is_kind_of(cause, classes.exception)) {
    return raise(classes.type_error, "exception object expected");
  } else if (is_caused_by(cause, exception)) {
    return raise(classes.argument_error, "circular causes");
  }
  if (!exception.is_frozen()) set_ivar(exception.as_cell(), "cause"_sym, cause);
  return success;
}

static bool is_overridden(Value object, Symbol name) {
  Method* method = find_method(dispatch_class_of(object), name);
  return method && !method->is_core();
}

// If a program's own `backtrace` fails, the exception is raised without one.
static Result<bool> has_backtrace(Value exception) {
  if (is_overridden(exception, "backtrace"_sym)) {
    RecursionGuard guard("backtrace"_sym, exception);
    if (guard.is_recursive()) return true;
    Value given = call(exception, "backtrace"_sym);
    if (given.is_unwind() && rescue(classes.exception).is_undefined()) return Unwind{};
    return !given.is_nil();
  }
  Value backtrace = get_ivar(exception, "backtrace"_sym);
  return backtrace.is_undefined() ? !get_ivar(exception, "trace"_sym).is_undefined() : !backtrace.is_nil();
}

Unwind raise_exception(Value exception, Value cause) {
  TRY(attach_cause(exception, cause));
  if (traces_builtins()) TRY(fire_skipped_call(exception, "backtrace"_sym, Value::nil()));
  if (!exception.is_frozen() && !TRY(has_backtrace(exception))) {
    if (get_ivar(exception, "backtrace"_sym).is_nil())
      set_ivar(exception.as_cell(), "backtrace"_sym, Value::undefined());
    set_ivar(exception.as_cell(), "trace"_sym, capture_trace());
    if (is_overridden(exception, "set_backtrace"_sym)) {
      TRY(call(exception, "set_backtrace"_sym, TRY(call_primitive("backtrace_of"_sym, exception))));
    }
  }
  if (traces_exceptions) TRY(call_primitive("trace_exception"_sym, exception));
  TRY(fire_event({.kind = events::raise, .value = exception}));
  return unwind(UnwindKind::raise, exception);
}

struct Detail {
  Symbol name;
  Value value;
};
static Unwind raise_with(Module* error_class, String* message, std::initializer_list<Detail> details) {
  Value exception = TRY(new_exception(error_class, message));
  for (auto [name, value] : details) set_ivar(exception.as_cell(), name, value);
  return raise_exception(exception);
}

Result<String*> joinable_text(String* text, String* target) {
  if (compatible_encoding(target, text)) return text;
  return TRY(call_primitive("text_like"_sym, text, target)).as<String>();
}

// In most messages a module shows as its `to_s` has it.
static Result<String*> format_with_labels(Message message) {
  String* result = new_string();
  for (const MessagePart& part : message) {
    Value value = Value::from_bits(part.data);
    if (part.kind != MessagePart::Kind::value || !value.is<Module>()) {
      append_message_part(result, part);
      continue;
    }
    String* label = is_overridden(value, "to_s"_sym) ? TRY(stringify(value)) : describe(value);
    append_message_part(result, TRY(joinable_text(label, result)));
  }
  return result;
}

Unwind raise_message(Module* error_class, Message message) {
  return raise_with(error_class, TRY(format_with_labels(message)), {});
}

Unwind raise_arity(size_t given, int minimum, int maximum) {
  std::string expected = std::to_string(minimum);
  if (maximum != minimum) expected += maximum < 0 ? "+" : ".." + std::to_string(maximum);
  return raise(classes.argument_error, "wrong number of arguments (given ", given, ", expected ", expected, ")");
}

Unwind raise_frozen(Value object) {
  // An inspect that changes its frozen receiver would come back here without end.
  Value text = TRY(call_primitive("inspect_frozen"_sym, object));
  String* message = TRY(format_with_labels({"can't modify frozen ", class_of(object), ": ", text}));
  Value place = object.is<String>() ? get_ivar_or_nil(object, "created_at"_sym) : Value::nil();
  if (!place.is_nil()) message = format_message({message, ", created at ", place});
  return raise_with(classes.frozen_error, message, {{"receiver"_sym, object}});
}

Unwind raise_wrong_type(Value value, std::string_view expected) {
  bool is_special = value.is_nil() || value.is_true() || value.is_false();
  return raise(classes.type_error, "wrong argument type ", is_special ? value : Value(class_of(value)), " (expected ",
               expected, ")");
}

Unwind raise_name_error(Module* error_class, Value receiver, Symbol name, Message message) {
  return raise_with(error_class, format_message(message), {{"name"_sym, name}, {"receiver"_sym, receiver}});
}

Unwind raise_local_jump(std::string_view message, Symbol reason, Value exit_value) {
  return raise_with(classes.local_jump_error, new_string(message),
                    {{"reason"_sym, reason}, {"exit_value"_sym, exit_value}});
}

Unwind raise_errno(int number, Message detail) {
  Value text = detail.size() == 0 ? Value::nil() : format_message(detail);
  return raise_exception(TRY(call(classes.system_call_error, "new"_sym, text, Value::fixnum(number))));
}

static Unwind raise_without_calls(Module* error_class, std::string_view message) {
  Value exception = TRY(new_bare_exception(error_class, new_string(message)));
  set_ivar(exception.as_cell(), "trace"_sym, capture_trace_without_middle());
  return unwind(UnwindKind::raise, exception);
}

Unwind raise_stack_overflow() { return raise_without_calls(classes.system_stack_error, "stack level too deep"); }
Unwind raise_no_memory() {
  forget_exhaustion();
  return raise_without_calls(classes.no_memory_error, "failed to allocate memory");
}

Status check_mutable_slowly(Value object) {
  if (!object.is_frozen()) claim(object.as_cell(), Access::write);
  if (object.is_frozen()) return raise_frozen(object);
  auto* string = object.try_as<String>();
  if (!string || !string->has_mark(String::chilled_mark)) return success;
  if (string->has(String::locked_flag)) return raise(classes.runtime_error, "can't modify string; temporarily locked");
  bool from_symbol = string->has_mark(String::from_symbol_mark);
  string->set_mark(String::chilled_marks, false);
  if (!is_warning_enabled(WarningLevel::deprecated)) return success;
  if (from_symbol) {
    return warn(WarningLevel::deprecated, {"string returned by :", string, ".to_s will be frozen in the future"});
  }
  if (Value place = get_ivar_or_nil(string, "created_at"_sym); !place.is_nil()) {
    return warn(WarningLevel::deprecated,
                {"literal string will be frozen in the future\n", place, ": info: the string was created here"});
  }
  return warn(WarningLevel::deprecated, {"literal string will be frozen in the future (run with "
                                         "--debug-frozen-string-literal for more information)"});
}

Value rescue(Module* error_class) {
  const UnwindReason& reason = current.unwinding;
  return reason.kind == UnwindKind::raise && is_kind_of(reason.value, error_class) ? reason.value : Value::undefined();
}

}  // namespace shinku
