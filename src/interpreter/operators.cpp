#include "interpreter/operators.h"

#include "interpreter/calls.h"
#include "runtime/values/array.h"

namespace shinku {

static Value apply_to_array(Operator op, const Value* operands, uint8_t& seen) {
  auto* array = operands[0].as<Array>();
  if (op != Operator::index && array->is_frozen()) return Value::undefined();
  if (op == Operator::shift_left && array->size() < Array::max_size) {
    note(seen, profile::array);
    array->push(operands[1]);
    return array;
  }
  if ((op != Operator::index && op != Operator::index_set) || !operands[1].is_fixnum()) return Value::undefined();
  int64_t given = operands[1].as_fixnum();
  size_t index = given < 0 ? array->size() + given : given;
  note(seen, profile_of_read(array) | (static_cast<size_t>(given) < array->size() ? 0 : profile::overflow));
  if (op == Operator::index) return array->at(index);
  if (index > array->size() || index == Array::max_size) return Value::undefined();
  array->store(index, operands[2]);
  return operands[2];
}

static Value apply_to_wide_result(Operator op, Value lhs, Value rhs) {
  if (op == Operator::add) return add_integers(lhs, rhs);
  if (op == Operator::subtract) return subtract_integers(lhs, rhs);
  return op == Operator::multiply ? multiply_integers(lhs, rhs) : Value::undefined();
}

// Comparing a larger Integer with a Float takes more than a conversion.
[[gnu::always_inline]] static inline bool is_exact_as_double(Value value) {
  return value.is_fixnum() ? std::abs(value.as_fixnum()) <= int64_t{1} << 53 : value.is_float();
}

[[gnu::always_inline]] static inline double to_double(Value value) {
  return value.is_fixnum() ? static_cast<double>(value.as_fixnum()) : value.as_float();
}

Value apply_operator(Operator op, const Value* operands, uint8_t& seen) {
  Value lhs = operands[0];
  if (lhs.is_cell() && lhs.as_cell()->type != CellType::boxed_float) {
    return (lhs.as_cell()->shape_id & ~1U) == shapes::array ? apply_to_array(op, operands, seen) : Value::undefined();
  }
  if (op == Operator::index_set) return Value::undefined();
  if (op == Operator::logical_not) {
    note(seen, profile::immediates);
    return Value::boolean(!lhs.is_truthy());
  }
  Value rhs = operands[1];
  if (lhs.is_fixnum() && rhs.is_fixnum()) {
    Value result;
    bool fits = apply_to_fixnums(op, lhs, rhs, result);
    note(seen, fits ? profile::fixnums : profile::fixnums | profile::overflow);
    return fits ? result : apply_to_wide_result(op, lhs, rhs);
  }
  if (is_equality(op) && is_equal_by_identity(lhs, rhs)) {
    note(seen, profile::immediates);
    return Value::boolean(compare(op, lhs.bits(), rhs.bits()));
  }
  if (!takes_floats(op) || !is_exact_as_double(lhs) || !is_exact_as_double(rhs)) return Value::undefined();
  note(seen, lhs.is_fixnum() || rhs.is_fixnum() ? profile::mixed : profile::floats);
  return apply_to_floats(op, to_double(lhs), to_double(rhs));
}

bool has_fast_paths(const Function* function, Operator op) {
  return function->is_core() || operator_watchpoint(op)->is_valid();
}

}  // namespace shinku
