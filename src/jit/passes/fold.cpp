#include "jit/passes/fold.h"

#include <cmath>

#include "interpreter/operators.h"
#include "runtime/objects/shape.h"

namespace shinku::jit {

namespace {

double double_of(const Node* constant) { return std::bit_cast<double>(constant->immediate); }
bool is_fixnum(const Node* node, int64_t number) {
  return node->is_constant() && node->type == types::fixnum && node->fixnum() == number;
}

std::optional<Operator> operator_of(Op op) {
  switch (op) {
    case Op::add: return Operator::add;
    case Op::subtract: return Operator::subtract;
    case Op::multiply: return Operator::multiply;
    case Op::divide: return Operator::divide;
    case Op::modulo: return Operator::modulo;
    case Op::shift_left: return Operator::shift_left;
    case Op::shift_right: return Operator::shift_right;
    case Op::bit_and: return Operator::bit_and;
    case Op::bit_or: return Operator::bit_or;
    case Op::bit_xor: return Operator::bit_xor;
    default: return {};
  }
}

Node* fold_integers(Graph& graph, Operator op, Node* left, Node* right) {
  if (left->is_constant() && right->is_constant()) {
    Value result;
    bool fits = apply_to_fixnums(op, Value::from_bits(left->immediate), Value::from_bits(right->immediate), result);
    return fits ? graph.constant(result.bits()) : nullptr;
  }
  if (op == Operator::modulo || op == Operator::bit_and) return nullptr;
  return is_fixnum(right, op == Operator::multiply || op == Operator::divide ? 1 : 0) ? left : nullptr;
}

Node* fold_doubles(Graph& graph, const Node* node) {
  double left = double_of(node->inputs[0]);
  double right = double_of(node->inputs.back());
  switch (node->op) {
    case Op::float_add: return graph.raw_double(left + right);
    case Op::float_subtract: return graph.raw_double(left - right);
    case Op::float_multiply: return graph.raw_double(left * right);
    case Op::float_divide: return graph.raw_double(left / right);
    case Op::float_negate: return graph.raw_double(-left);
    case Op::float_abs: return graph.raw_double(std::fabs(left));
    default: return nullptr;
  }
}

}  // namespace

Node* fold_value(Graph& graph, const Node* node) {
  if (node->inputs.empty()) return nullptr;
  Node* first = node->inputs[0];
  if (std::optional<Operator> op = operator_of(node->op)) return fold_integers(graph, *op, first, node->inputs[1]);
  if (node->op == Op::box_float) return first->op == Op::unbox_float ? first->inputs[0] : nullptr;
  if (node->op == Op::unbox_float && first->op == Op::box_float) return first->inputs[0];
  if (!first->is_constant() || !node->inputs.back()->is_constant()) return nullptr;
  if (node->op == Op::unbox_float && first->type == types::flonum) {
    return graph.raw_double(Value::from_bits(first->immediate).as_flonum());
  }
  if (node->op == Op::fixnum_to_float) return graph.raw_double(static_cast<double>(first->fixnum()));
  return fold_doubles(graph, node);
}

std::optional<bool> fold_comparison(const Node* node) {
  const Node* left = node->inputs[0];
  const Node* right = node->inputs[1];
  if (left == right && !left->is_double()) return node->test == Test::equal;
  if (!left->is_constant() || !right->is_constant()) return {};
  switch (node->test) {
    case Test::equal: return left->immediate == right->immediate;
    case Test::less: return left->immediate < right->immediate;
    case Test::below: return static_cast<uint64_t>(left->immediate) < static_cast<uint64_t>(right->immediate);
    case Test::float_less: return double_of(left) < double_of(right);
    case Test::float_less_equal: return double_of(left) <= double_of(right);
    default: return double_of(left) == double_of(right);
  }
}

Type type_of_shape(uint32_t shape_id) {
  switch (shape_id | 1) {
    case shapes::fixnum: return types::fixnum;
    case shapes::floating: return types::floating;
    case shapes::symbol: return types::symbol;
    case shapes::nil: return types::nil;
    case shapes::true_value: return types::true_value;
    case shapes::false_value: return types::false_value;
    case shapes::string | 1: return types::string;
    case shapes::array | 1: return types::array;
    default: return types::string | types::array | types::object;
  }
}

}  // namespace shinku::jit
