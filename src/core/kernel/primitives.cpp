// The primitives that serve every class. docs/core-library.md lists them.
#include "core/module/copy.h"
#include "runtime/calls/block.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/objects/recursion.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "runtime/values/integer.h"
#include "runtime/values/string.h"

namespace shinku {

static Value freeze(Value object) {
  if (!object.is_cell()) return object;
  if (auto* string = object.try_as<String>()) string->set_mark(String::chilled_marks, false);
  freeze_with_singleton_class(object.as_cell());
  return object;
}

static Value store_ivar(Value object, ToSymbol name, Value value) {
  if (!object.is_cell()) return raise_frozen(object);
  set_ivar(object.as_cell(), name, value);
  return value;
}

static Value is_responding(Value object, ToSymbol name, Optional<Value> include_private) {
  return Value::boolean(TRY(responds_to(object, name, include_private && include_private->is_truthy())));
}

static Value raise_error(Module* error_class, Value message) {
  return raise_exception(TRY(new_exception(error_class, message)));
}

static Value give_warning(ToSymbol name, String* message) {
  WarningLevel level = name.value == "verbose"_sym        ? WarningLevel::verbose
                       : name.value == "deprecated"_sym   ? WarningLevel::deprecated
                       : name.value == "experimental"_sym ? WarningLevel::experimental
                                                          : WarningLevel::always;
  TRY(warn(level, {message}));
  return Value::nil();
}

static Value guard_recursion(ToSymbol name, Value object, Optional<Value> other, Block* block) {
  RecursionGuard guard(name, object, other.value_or(Value::nil()));
  return yield(block, Value::boolean(guard.is_recursive()));
}

template <Special Which>
static Value read_special(Value) {
  return get_special(Which);
}
template <Special Which>
static Value write_special(Value value) {
  set_special(Which, value);
  return value;
}

static void define_object_primitives() {
  define_primitive("kind_of?", +[](Value object, Module* module) { return Value::boolean(is_kind_of(object, module)); },
                   {Intrinsic::is_kind_of});
  define_primitive("same?", +[](Value left, Value right) { return Value::boolean(left == right); },
                   {Intrinsic::identical});
  define_primitive(
      "equal?", +[](Value left, Value right) -> Value { return Value::boolean(TRY(values_equal(left, right))); });
  define_primitive("freeze", freeze);
  define_method(classes.kernel, "freeze", freeze);
  define_primitive("fixnum?", +[](Value object) { return Value::boolean(object.is_fixnum()); }, {Intrinsic::is_fixnum});
  define_primitive("check_mutable",
                   +[](Value object) -> Value {
                     TRY(check_mutable(object));
                     return object;
                   },
                   {Intrinsic::check_mutable});
  define_primitive("allocate", allocate_instance);
  define_primitive("get_ivar", +[](Value object, ToSymbol name) { return get_ivar_or_nil(object, name); },
                   {Intrinsic::get_ivar});
  define_primitive("set_ivar", store_ivar, {Intrinsic::set_ivar});
  define_primitive("responds_to?", is_responding);
  define_primitive(
      "call_if_possible",
      +[](Value object, ToSymbol name, Rest arguments) { return call_if_possible(object, name, arguments); });
  define_primitive("core_method?",
                   +[](Value object, ToSymbol name) { return Value::boolean(has_core_method(object, name)); },
                   {Intrinsic::has_core_method});
}

static void define_conversion_primitives() {
  define_primitive("to_int", coerce_to_integer, {Intrinsic::to_fixnum});
  define_primitive("to_long", +[](ToInt number) { return new_integer(number); }, {Intrinsic::to_fixnum});
  define_primitive(
      "to_float", +[](ToFloat number) { return new_float(number); });
  define_primitive("to_str", +[](ToStr string) { return string.value(); },
                   {.intrinsic = Intrinsic::convert, .result = types::string});
  define_primitive("to_ary", +[](ToAry array) { return array.value(); },
                   {.intrinsic = Intrinsic::convert, .result = types::array});
  define_primitive(
      "to_hash", +[](ToHash hash) { return hash.value(); });
  define_primitive(
      "to_symbol", +[](LookupName name) -> Value { return name.symbol(); });
  define_primitive(
      "existing_symbol", +[](LookupName name) { return name.existing ? Value(name.existing) : Value::nil(); });
  define_primitive(
      "convert", +[](Value object, Module* target, ToSymbol method) { return convert(object, target, method); });
  define_primitive(
      "try_convert",
      +[](Value object, Module* target, ToSymbol method) { return try_convert(object, target, method); });
  define_primitive(
      "to_s", +[](Value object) -> Value { return TRY(stringify(object)); });
  define_primitive(
      "inspect", +[](Value object) -> Value { return TRY(inspect(object)); });
  define_primitive(
      "default_to_s", +[](Value object) -> Value { return default_to_s(object); });
  define_primitive(
      "module_name", +[](Module* module) -> Value { return copy_string(display_name(module)); });
}

BUILTINS {
  define_object_primitives();
  define_conversion_primitives();
  define_primitive("raise", raise_error);
  define_primitive("guard_recursion", guard_recursion);
  define_primitive("warn", give_warning);
  define_primitive("last_match", read_special<Special::last_match>);
  define_primitive("set_last_match", write_special<Special::last_match>);
  define_primitive("last_line", read_special<Special::last_line>);
  define_primitive("set_last_line", write_special<Special::last_line>);
}

}  // namespace shinku
