// The parts of Exception that raising and rescuing go through, and the globals for errors and warnings.
#include "core/module/copy.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/errors/warnings.h"
#include "runtime/modules/variables.h"
#include "runtime/threads/ractor.h"
#include "runtime/values/string.h"

namespace shinku {

namespace {

Value initialize(Value self, Optional<Value> message) {
  TRY(check_mutable(self));
  set_ivar(self.as_cell(), "message"_sym, message.value_or(Value::nil()));
  return self;
}

Value new_instance(Value* slots, CallInfo info, Cell*, Block* block) {
  Value exception = TRY(allocate_instance(slots[0].as<Module>()));
  TRY(send(exception, "initialize"_sym, {slots, info}, block));
  return exception;
}

Value with_message(Value self, Optional<Value> message) {
  if (!message || *message == self) return self;
  Cell* copy = TRY(allocate_instance(class_of(self))).as_cell();
  copy_ivars(self.as_cell(), copy);
  copy_singleton_class(self.as_cell(), copy);
  TRY(call(copy, "initialize_clone"_sym, self));
  set_ivar(copy, "message"_sym, *message);
  return copy;
}

Value to_s(Value self) {
  Value message = get_ivar_or_nil(self, "message"_sym);
  if (message.is_nil()) return copy_string(display_name(class_of(self)));
  String* text = TRY(try_coerce_to_string(message));
  return text ? text : convert(message, classes.string, "to_s"_sym);
}

Value read_backtrace(Global*) {
  return current.error.is_truthy() ? call_primitive("checked_backtrace"_sym, current.error) : Value::nil();
}

Status write_backtrace(Global*, Value backtrace) {
  if (!current.error.is_truthy()) return raise(classes.argument_error, "$! not set");
  TRY(call(current.error, "set_backtrace"_sym, backtrace));
  return success;
}

Status write_verbose(Global*, Value value) {
  verbosity() = value.is_truthy() ? Value::boolean(true) : value;
  return success;
}

Value read_warning_level(Global*) { return Value::fixnum(verbosity().is_nil() ? 0 : verbosity().is_true() ? 2 : 1); }

Result<bool*> category_switch(Value category) {
  if (!category.is_symbol()) return raise_wrong_type(category, "Symbol");
  Symbol name = category.peek_symbol();
  if (name == "deprecated"_sym) return &warning_settings.deprecated;
  if (name == "experimental"_sym) return &warning_settings.experimental;
  if (name == "performance"_sym) return &warning_settings.performance;
  if (name == "strict_unused_block"_sym) return &warning_settings.strict_unused_block;
  return raise(classes.argument_error, "unknown category: ", name);
}

Value is_category_on(Value, Value category) { return Value::boolean(*TRY(category_switch(category))); }

Value switch_category(Value, Value category, Value on) {
  *TRY(category_switch(category)) = on.is_truthy();
  return on;
}

}  // namespace

BUILTINS {
  Module* exception = classes.exception;
  exception->reserved_slots = 3;  // The message, the trace and the cause.
  define_private_method(exception, "initialize", initialize);
  define_singleton_method(exception, "exception", new_instance);
  define_method(exception, "exception", with_message);
  define_method(exception, "to_s", to_s);
  define_method(
      exception, "message", +[](Value self) -> Value { return TRY(stringify(TRY(call(self, "to_s"_sym)))); });

  define_global(
      "$!", [](Global*) { return current.error.is_truthy() ? current.error : Value::nil(); }, nullptr);
  define_global("$@", read_backtrace, write_backtrace);
  for (const char* name : {"$VERBOSE", "$-v", "$-w"}) {
    define_global(
        name, [](Global*) { return verbosity(); }, write_verbose);
  }
  define_global("$-W", read_warning_level, nullptr);
  define_singleton_method(classes.warning, "[]", is_category_on);
  define_singleton_method(classes.warning, "[]=", switch_category);
  define_primitive(
      "warning_category?", +[](Value category) { return is_category_on(category, category); });
  define_primitive(
      "has_ivar?", +[](Value object, ToSymbol name) { return Value::boolean(!get_ivar(object, name).is_undefined()); });
}

}  // namespace shinku
