#include "core/numeric/coercion.h"

#include <cmath>

#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/objects/recursion.h"
#include "runtime/values/array.h"
#include "runtime/values/integer.h"
#include "runtime/values/string.h"

namespace shinku {

// Messages show a special value itself, and any other by its class.
static Value describe_operand(Value value) {
  return value.is_cell() && !value.is_float() ? Value(class_of(value)) : Value(TRY(inspect(value)));
}

static Unwind raise_not_coercible(Value left, Value right) {
  return raise(classes.type_error, TRY(describe_operand(right)), " can't be coerced into ", class_of(left));
}

Unwind raise_comparison_failed(Value left, Value right) {
  return raise(classes.argument_error, "comparison of ", class_of(left), " with ", TRY(describe_operand(right)),
               " failed");
}

Unwind raise_endless_operation(Value left, Symbol name, Value right) {
  return raise_name_error(classes.name_error, Value::undefined(), name,
                          {TRY(stringify(left)), name, TRY(stringify(right))});
}

Unwind raise_zero_division() { return raise(classes.zero_division_error, "divided by 0"); }

// undefined if the operands cannot be coerced and that is allowed.
static Value coerce_operands(Value left, Value right, bool required) {
  Value result = TRY(call_if_possible(right, "coerce"_sym, {&left, 1}));
  if (result.is_undefined()) return required ? Value(raise_not_coercible(left, right)) : result;
  if (result.is_nil() && !required) return Value::undefined();
  auto* pair = result.try_as<Array>();
  if (!pair || pair->size() != 2) return raise(classes.type_error, "coerce must return [x, y]");
  return pair;
}

static Value coerce_and_send(Value left, Symbol name, Value right, bool required) {
  Value pair = TRY(coerce_operands(left, right, required));
  if (pair.is_undefined()) return pair;
  TRY(check_stack());
  return call(pair.as<Array>()->at(0), name, pair.as<Array>()->at(1));
}

Value coerce_arithmetic(Value left, Symbol name, Value right) { return coerce_and_send(left, name, right, true); }

Value coerce_bitwise(Value left, Symbol name, Value right) {
  Array* pair = TRY(coerce_operands(left, right, true)).as<Array>();
  Value operand = pair->at(1);
  TRY(check_stack());
  RecursionGuard guard(name, operand, pair->at(0));
  if (guard.is_recursive()) return raise_endless_operation(pair->at(0), name, operand);
  Value result = TRY(call_if_possible(pair->at(0), name, {&operand, 1}));
  return result.is_nil() || result.is_undefined() ? Value(raise_not_coercible(left, right)) : result;
}

Value coerce_relation(Value left, Symbol name, Value right) {
  Value result = TRY(coerce_and_send(left, name, right, false));
  return result.is_undefined() || result.is_nil() ? Value(raise_comparison_failed(left, right)) : result;
}

Value coerce_comparison(Value left, Value right) {
  Value result = TRY(coerce_and_send(left, "<=>"_sym, right, false));
  return result.is_undefined() ? Value::nil() : result;
}

Result<int> sign_of_comparison(Value result, Value left, Value right) {
  if (result.is_fixnum()) return (result.as_fixnum() > 0) - (result.as_fixnum() < 0);
  if (result.is_nil()) return raise_comparison_failed(left, right);
  if (result.is_integer()) return compare_integers(result, Value::fixnum(0));
  if (TRY(call(result, ">"_sym, Value::fixnum(0))).is_truthy()) return 1;
  return TRY(call(result, "<"_sym, Value::fixnum(0))).is_truthy() ? -1 : 0;
}

Result<int> coerce_to_int32(Value value) {
  int64_t number = TRY(coerce_to_int(value));
  if (number == static_cast<int>(number)) return static_cast<int>(number);
  return raise(classes.range_error, "integer ", number, " too ", number < 0 ? "small" : "big", " to convert to 'int'");
}

Result<double> plain_number_to_double(Value number) {
  if (number.is_float()) return number.as_float();
  double converted = integer_to_double(number);
  if (std::isinf(converted)) TRY(warn(WarningLevel::verbose, {MessagePart("out of Float range")}));
  return converted;
}

static Value arithmetic_primitive(Value left, Value name, Value right) {
  return coerce_arithmetic(left, name.as_symbol(), right);
}
static Value operands_primitive(Value left, Value right) { return coerce_operands(left, right, true); }
static Value sign_primitive(Value result, Value left, Value right) {
  return Value::fixnum(TRY(sign_of_comparison(result, left, right)));
}
static Value comparison_failed_primitive(Value left, Value right) { return raise_comparison_failed(left, right); }
static Value int32_primitive(Value value) { return Value::fixnum(TRY(coerce_to_int32(value))); }
static Value is_integer(Value value) { return Value::boolean(value.is_integer()); }
static Value is_float(Value value) { return Value::boolean(value.is_float()); }

BUILTINS {
  define_primitive("coerce_arithmetic", arithmetic_primitive);
  define_primitive("coerce_operands", operands_primitive);
  define_primitive("coerce_comparison", coerce_comparison);
  define_primitive("sign_of_comparison", sign_primitive);
  define_primitive("raise_comparison_failed", comparison_failed_primitive);
  define_primitive("to_int32", int32_primitive);
  define_primitive("integer?", is_integer, {Intrinsic::is_integer});
  define_primitive("float?", is_float, {Intrinsic::is_float});
}

}  // namespace shinku
