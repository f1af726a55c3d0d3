// The conditions of tests, guards and branches.
#include "jit/lowering/emitter.h"
#include "runtime/objects/shape.h"
#include "runtime/threads/thread_state.h"

namespace shinku::jit {

namespace {

constexpr Type falsy = types::nil | types::false_value;
constexpr Type tagged_four = types::special & ~types::false_value;
// What one short sequence can test for. Unions come before their members.
constexpr Type testable_kinds[] = {types::cell,      tagged_four,        falsy,
                                   types::fixnum,    types::flonum,      types::symbol,
                                   types::nil,       types::true_value,  types::false_value,
                                   types::undefined, types::boxed_float, types::string,
                                   types::array};

// The kinds that make up this part of what is possible. Empty if there are none that do.
std::vector<Type> kinds_of(Type part, Type possible) {
  std::vector<Type> kinds;
  for (Type kind : testable_kinds) {
    if (!may_be(kind, part) || !is_subtype(kind & possible, part)) continue;
    kinds.push_back(kind);
    part &= ~kind;
  }
  return part == types::none ? kinds : std::vector<Type>();
}

}  // namespace

void Emitter::jump_if_kind(Register value, Type kind, Type possible, bool matches, Label target) {
  Label other = close_label();
  Flags flags = Flags::equal;
  if (may_be(kind, types::cell)) {
    bool may_have_tag = !is_subtype(possible, types::cell | types::false_value);
    bool may_be_null = may_be(possible, types::false_value);
    Label not_a_cell = matches ? other : target;
    if (may_have_tag) test_bits(value, 7);
    if (may_have_tag && (may_be_null || kind != types::cell)) jump_if(Flags::not_equal, not_a_cell);
    if (may_be_null) compare(value, 0);
    if (kind == types::cell) {
      flags = may_be_null ? Flags::not_equal : Flags::equal;
    } else {
      if (may_be_null) jump_if(Flags::equal, not_a_cell);
      compare(memory_at(value, offsetof(Cell, type), 1), kind == types::string  ? CellType::string
                                                         : kind == types::array ? CellType::array
                                                                                : CellType::boxed_float);
    }
  } else if (kind == falsy) {
    test_bits(value, ~int64_t{immediate::nil_bits});
  } else if (kind == types::fixnum) {
    test_bits(value, 1);
    flags = Flags::not_equal;
  } else if (kind == types::flonum || kind == tagged_four) {
    test_tag(value, kind == tagged_four ? 7 : 3, kind == tagged_four ? 4 : 2);
  } else if (kind == types::symbol) {
    test_tag(value, UINT8_MAX, Value::symbol_tag);
  } else {
    Value special = kind == types::nil         ? Value::nil()
                    : kind == types::undefined ? Value::undefined()
                                               : Value::boolean(kind == types::true_value);
    compare(value, special.bits());
  }
  jump_if(whether(matches, flags), target);
  bind(other);
}

void Emitter::jump_if_type(Register value, Type possible, Type wanted, Label target) {
  if (!may_be(possible, wanted)) return;
  if (is_subtype(possible, wanted)) return jump(target);
  Label stay = new_label();
  // Where all that is no cell goes one way, the cells' types are told apart after one test for that.
  Type immediates = possible & ~types::cell;
  Type cells = possible & types::cell;
  bool are_cells_mixed = may_be(cells, wanted) && !is_subtype(cells, wanted);
  bool is_about_objects =
      immediates != 0 && may_be(cells, types::object) && are_cells_mixed &&
      (may_be(wanted, types::object) ? !may_be(immediates, wanted) : is_subtype(immediates, wanted));
  if (is_about_objects) {
    jump_if_kind(value, types::cell, possible, false, may_be(immediates, wanted) ? target : stay);
    possible = cells;
  }
  std::vector<Type> jumping = kinds_of(possible & wanted, possible);
  std::vector<Type> staying = kinds_of(possible & ~wanted, possible);
  bool lists_jumping = staying.empty() || (!jumping.empty() && jumping.size() <= staying.size());
  for (Type kind : lists_jumping ? jumping : staying) {
    bool is_last_chance = !lists_jumping && kind == staying.back();
    jump_if_kind(value, kind, possible, !is_last_chance, lists_jumping || is_last_chance ? target : stay);
    possible &= ~kind;
  }
  bind(stay);
}

// The state shares the shape id's word. It is zero until objects are claimed.
void Emitter::compare_shape(Register object, uint32_t shape_id, bool ignores_frozen) {
  Memory place = memory_at(object, Cell::shape_offset, 4);
  if (!graph_.claims_objects && !ignores_frozen) return compare(place, shape_id_operand(shape_id));
  move(scratch, place);
  apply(Operation::bit_xor, scratch, scratch, shape_id_operand(shape_id));
  test_bits(scratch, (1U << Cell::shape_id_bits) - (ignores_frozen ? 2 : 1));
}

Flags Emitter::test_shape_set(Register object, uintptr_t words) {
  static_assert(std::has_single_bit(sizeof(Shape)));
  move(scratch, memory_at(object, Cell::shape_offset, 4));
  apply(Operation::bit_and, scratch, scratch, (1U << Cell::shape_id_bits) - 2);
  apply(Operation::shift_left, scratch, scratch, std::countr_zero(sizeof(Shape) / 2));
  apply(Operation::add, scratch, scratch, Operand::address(shape_table));
  move(scratch, memory_at(scratch, offsetof(Shape, set_bit), 2));
  apply(Operation::shift_right_unsigned, other_scratch, scratch, 3);
  apply(Operation::add, other_scratch, other_scratch, {words, Reference::Form::word});
  move(other_scratch, memory_at(other_scratch, 0, 1));
  apply(Operation::bit_and, scratch, scratch, 7);
  return test_bit(other_scratch, scratch);
}

Flags Emitter::emit_comparison(const Node* node) {
  const Node* left = node->inputs.empty() ? nullptr : node->inputs[0];
  const Node* right = node->inputs.empty() ? nullptr : node->inputs.back();
  switch (node->test) {
    case Test::no_poll_due: compare(processor::stack, thread_local_at(&current.stack_limit)); return Flags::above_equal;
    case Test::no_exit_forced:
      move(scratch, Operand::address(&forced_exit_countdown));
      add_to(memory_at(scratch, 0, 4), -1);
      return Flags::greater;
    case Test::has_shape:
    case Test::has_layout:
      compare_shape(in_register(left, other_scratch), node->immediate, node->test == Test::has_layout);
      return Flags::equal;
    case Test::in_shape_set: return test_shape_set(in_register(left, other_scratch), node->immediate);
    case Test::float_equal:
    case Test::float_less:
    case Test::float_less_equal: return compare_doubles(node->test, operand(left), operand(right));
    default:
      bool is_swapped = left->is_constant();
      if (is_swapped) std::swap(left, right);
      compare(in_register(left, scratch), operand(right));
      if (node->test == Test::equal) return Flags::equal;
      if (node->test == Test::less) return is_swapped ? Flags::greater : Flags::less;
      return is_swapped ? Flags::above : Flags::below;
  }
}

void Emitter::jump_on(const Node* condition, bool outcome, Label target) {
  bool holds = outcome != condition->is_negated;
  if (condition->test != Test::has_type) return jump_if(whether(holds, emit_comparison(condition)), target);
  const Node* value = condition->inputs[0];
  jump_if_type(in_register(value, other_scratch), value->type & condition->input_type,
               holds ? condition->immediate : ~condition->immediate, target);
}

void Emitter::emit_test(const Node* node) {
  Register result = result_of(node);
  if (node->test != Test::has_type) {
    set_if(whether(!node->is_negated, emit_comparison(node)), scratch);
    return apply(Operation::multiply, result, scratch, immediate::true_bits);
  }
  Label fails = new_label();
  Label done = close_label();
  jump_on(node, false, fails);
  move(result, immediate::true_bits);
  jump(done);
  bind(fails);
  move(result, immediate::false_bits);
  bind(done);
}

}  // namespace shinku::jit
