// Fixnums, which stay tagged.
#include "jit/lowering/emitter.h"
#include "runtime/values/integer.h"

namespace shinku::jit {

static Value shift_widely(Value number, Value count) {
  return new_wide_integer(__int128{number.as_fixnum()} << count.as_fixnum());
}

static bool may_overflow(const Node* node) { return node->state || node->may_widen(); }

void Emitter::untag(Register to, const Node* value) {
  if (value->is_constant()) return move(to, value->fixnum());
  apply(Operation::shift_right, to, in_register(value, to), 1);
}

// The tagged result is then in the scratch register at `done`.
void Emitter::finish_on_overflow(const Node* node, Flags overflow, Label done) {
  if (node->state) return jump_if(overflow, exit_label(node));
  if (!node->may_widen()) return;
  jump_if(overflow, out_of_line([this, node, done] {
            auto* widen = node->op == Op::add        ? add_integers
                          : node->op == Op::subtract ? subtract_integers
                          : node->op == Op::multiply ? multiply_integers
                                                     : shift_widely;
            call_in_place(widen, {operand(node->inputs[0]), operand(node->inputs[1])});
            jump(done);
          }));
}

void Emitter::emit_sum(const Node* node) {
  const Node* left = node->inputs[0];
  const Node* right = node->inputs[1];
  Register result = result_of(node);
  bool adds = node->op == Op::add;
  if (adds && (left->is_constant() || file_.find(right) == result)) std::swap(left, right);
  Register first = in_register(left, scratch);
  if (!may_overflow(node)) {
    if (adds && !right->is_constant()) return load_address(result, {first, -1, 8, in_register(right, other_scratch)});
    int64_t amount = adds ? right->immediate - 1 : 1 - right->immediate;
    if (right->is_constant() && amount == static_cast<int32_t>(amount)) return load_address(result, {first, amount});
  }
  if (!right->is_constant()) load_address(other_scratch, {in_register(right, other_scratch), -1});
  Operand amount = right->is_constant() ? Operand(right->immediate - 1) : other_scratch;
  Operation operation = adds ? Operation::add : Operation::subtract;
  if (node->state && first == result) {
    apply(operation, result, result, amount);
    return jump_if(Flags::overflow, out_of_line([=, this, exit = exit_label(node)] {
                     apply(adds ? Operation::subtract : Operation::add, result, result, amount);
                     jump(exit);
                   }));
  }
  Register target = !node->may_widen() && !file_[result] ? result : scratch;
  Label done = new_label();
  apply(operation, target, first, amount);
  finish_on_overflow(node, Flags::overflow, done);
  bind(done);
  move(result, target);
}

// A shift to the left that may overflow multiplies too, which checks it.
void Emitter::emit_product(const Node* node) {
  const Node* left = node->inputs[0];
  const Node* right = node->inputs[1];
  bool shifts = node->op == Op::shift_left;
  if (!shifts && left->is_constant()) std::swap(left, right);
  Operand factor = scratch;
  if (right->is_constant()) {
    factor = shifts ? int64_t{1} << (right->fixnum() & 63) : right->fixnum();
  } else if (shifts) {
    untag(other_scratch, right);
    move(scratch, 1);
    apply(Operation::shift_left, scratch, scratch, other_scratch);
  } else {
    untag(scratch, right);
  }
  Register even = right->is_constant() ? scratch : other_scratch;
  load_address(even, {in_register(left, even), -1});
  Flags overflow = Flags::overflow;
  if (right->is_constant() && factor.number == 2) {
    apply(Operation::add, scratch, even, even);
  } else {
    overflow = multiply_checked(scratch, even, factor);
  }
  Label done = new_label();
  finish_on_overflow(node, overflow, done);
  if (!node->may_widen()) return load_address(result_of(node), {scratch, 1});
  load_address(scratch, {scratch, 1});
  bind(done);
  move(result_of(node), scratch);
}

void Emitter::emit_shift(const Node* node) {
  const Node* number = node->inputs[0];
  const Node* count = node->inputs[1];
  Register result = result_of(node);
  if (!count->is_constant()) untag(other_scratch, count);
  Operand amount = count->is_constant() ? Operand(count->fixnum() & 63) : other_scratch;
  if (node->op == Op::shift_right) {
    apply(Operation::shift_right, result, in_register(number, scratch), amount);
  } else {
    number->is_constant() ? move(result, number->immediate - 1)
                          : load_address(result, {in_register(number, scratch), -1});
    apply(Operation::shift_left, result, result, amount);
  }
  apply(Operation::bit_or, result, result, 1);
}

// For a positive divisor, rounding down is ~(~x / d) where x is negative. A constant divisor becomes a multiplication.
void Emitter::emit_division(const Node* node) {
  const Node* dividend = node->inputs[0];
  const Node* divisor = node->inputs[1];
  Register result = result_of(node);
  uint64_t known = divisor->is_constant() ? divisor->fixnum() : 0;
  if (std::has_single_bit(known)) {
    if (node->op == Op::modulo) return apply(Operation::bit_and, result, in_register(dividend, result), known * 2 - 1);
    apply(Operation::shift_right, result, in_register(dividend, result), std::countr_zero(known));
    return apply(Operation::bit_or, result, result, 1);
  }
  auto flip_if_negative = [&] {
    if (node->has_natural_input) return;
    apply(Operation::shift_right, other_scratch, in_register(dividend, other_scratch), 63);
    apply(Operation::bit_xor, scratch, scratch, other_scratch);
  };
  untag(scratch, dividend);
  flip_if_negative();
  if (known == 0) {
    untag(other_scratch, divisor);
    divide(other_scratch);
  } else {
    constexpr int dividend_bits = 62;
    int shift = dividend_bits + std::bit_width(known);
    multiply_high(static_cast<uint64_t>((static_cast<unsigned __int128>(1) << shift) / known) + 1);
    if (shift > 64) apply(Operation::shift_right_unsigned, scratch, scratch, shift - 64);
  }
  flip_if_negative();
  if (node->op == Op::divide) return tag(result, scratch);
  // The tagged dividend, less twice the product.
  if (known == 0) load_address(other_scratch, {in_register(divisor, other_scratch), -1});
  apply(Operation::multiply, scratch, scratch, known == 0 ? Operand(other_scratch) : known * 2);
  apply(Operation::subtract, result, in_register(dividend, other_scratch), scratch);
}

void Emitter::emit_bitwise(const Node* node) {
  const Node* left = node->inputs[0];
  const Node* right = node->inputs[1];
  Register result = result_of(node);
  if (left->is_constant()) std::swap(left, right);
  bool is_xor = node->op == Op::bit_xor;
  Operation operation = is_xor ? Operation::bit_xor : node->op == Op::bit_or ? Operation::bit_or : Operation::bit_and;
  apply(operation, result, in_register(left, scratch),
        right->is_constant() ? Operand(right->immediate - (is_xor ? 1 : 0)) : operand(right));
  if (is_xor && !right->is_constant()) apply(Operation::bit_or, result, result, 1);
}

void Emitter::emit_arithmetic(const Node* node) {
  switch (node->op) {
    case Op::add:
    case Op::subtract: return emit_sum(node);
    case Op::multiply: return emit_product(node);
    case Op::shift_left: return may_overflow(node) ? emit_product(node) : emit_shift(node);
    case Op::shift_right: return emit_shift(node);
    case Op::divide:
    case Op::modulo: return emit_division(node);
    default: return emit_bitwise(node);
  }
}

}  // namespace shinku::jit
