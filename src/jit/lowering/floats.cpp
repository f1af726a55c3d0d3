// Doubles, and the Floats that hold them.
#include "jit/lowering/emitter.h"
#include "runtime/objects/object.h"

namespace shinku::jit {

static Value box_bits(uint64_t bits) { return box_float(std::bit_cast<double>(bits)); }

// As new_float does. Turning the top four bits to the bottom shows whether the exponent is in range.
void Emitter::emit_box_float(const Node* node) {
  Register result = result_of(node);
  Label done = new_label();
  Label slowly = out_of_line([=, this] {
    move(other_scratch, operand(node->inputs[0]));
    move(result, Value::flonum_zero_bits);
    compare(other_scratch, 0);
    jump_if(Flags::equal, done);
    call_in_place(box_bits, {other_scratch});
    move(result, scratch);
    jump(done);
  });
  move(result, operand(node->inputs[0]));
  apply(Operation::rotate_right, other_scratch, result, 64 - 4);
  apply(Operation::rotate_right, result, result, 64 - 3);
  test_tag(other_scratch, 6, 3);
  jump_if(Flags::not_equal, slowly);
  compare(other_scratch, 3);
  jump_if(Flags::equal, slowly);
  apply(Operation::bit_and, result, result, ~int64_t{1});
  apply(Operation::bit_or, result, result, 2);
  bind(done);
}

void Emitter::emit_unbox_float(const Node* node) {
  Register result = result_of(node);
  Register value = in_register(node->inputs[0], other_scratch);
  Label done = new_label();
  std::optional<Label> exit = node->state ? std::optional(exit_label(node)) : std::nullopt;
  jump_if_kind(value, types::flonum, types::any, false, out_of_line([=, this] {
                 if (exit) jump_if_kind(value, types::boxed_float, types::any, false, *exit);
                 move(result, memory_at(value, sizeof(Basic)));
                 jump(done);
               }));
  compare(value, Value::flonum_zero_bits);
  jump_if(Flags::equal, out_of_line([=, this] {
            move(result, 0);
            jump(done);
          }));
  // The tag's two bits become those that the top bit implies.
  apply(Operation::shift_right, scratch, value, 63);
  apply(Operation::add, scratch, scratch, value);
  apply(Operation::rotate_right, scratch, scratch, 3);
  move(result, scratch);
  bind(done);
}

void Emitter::emit_float_operation(const Node* node) {
  const Node* first = node->inputs[0];
  Register result = result_of(node);
  switch (node->op) {
    case Op::box_float: return emit_box_float(node);
    case Op::unbox_float: return emit_unbox_float(node);
    case Op::fixnum_to_float: untag(scratch, first); return convert_to_double(result, scratch);
    case Op::float_to_fixnum:
      round(operand(first), static_cast<Rounding>(node->immediate));
      apply(Operation::add, scratch, scratch, scratch);
      jump_if(Flags::overflow, exit_label(node));
      return load_address(result, {scratch, 1});
    default:
      Register left = in_register(first, double_scratch);
      if (node->inputs.size() == 1) return apply_to_double(node->op, result, left);
      apply_to_doubles(node->op, result, left, operand(node->inputs[1]));
  }
}

}  // namespace shinku::jit
