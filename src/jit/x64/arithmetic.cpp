// Fixnums, which stay tagged, and doubles.
#include "jit/x64/emitter.h"
#include "runtime/values/integer.h"

namespace shinku::jit {

namespace {

Value shift_widely(Value number, Value count) {
  return new_wide_integer(__int128{number.as_fixnum()} << count.as_fixnum());
}
Value box_bits(uint64_t bits) { return box_float(std::bit_cast<double>(bits)); }

}  // namespace

// The tagged result is then in rax at `done`.
void Emitter::finish_on_overflow(const Node* node, Label& done) {
  if (node->state) return jo(exit_label(node));
  if (!node->may_widen()) return;
  jo(out_of_line([this, node, &done] {
    auto* widen = node->op == Op::add        ? add_integers
                  : node->op == Op::subtract ? subtract_integers
                  : node->op == Op::multiply ? multiply_integers
                                             : shift_widely;
    call_preserving(reinterpret_cast<uintptr_t>(widen),
                    {[&] { push_value(node->inputs[0]); }, [&] { push_value(node->inputs[1]); }});
    jmp(done);
  }));
}

void Emitter::emit_sum(const Node* node) {
  const Node* left = node->inputs[0];
  const Node* right = node->inputs[1];
  Reg64 result = result_of(node);
  bool adds = node->op == Op::add;
  if (adds && (left->is_constant() || file_.find(right) == result.getIdx())) std::swap(left, right);
  bool is_small = is_immediate(right);
  if (!node->state && !node->may_widen() && (adds || is_small)) {
    Reg64 first = word(left, rax);
    if (!is_small) return lea(result, ptr[first + word(right, r11) - 1]);
    if (int64_t amount = adds ? right->immediate - 1 : 1 - right->immediate; fits_immediate(amount))
      return lea(result, ptr[first + amount]);
  }
  if (!is_small) lea(r11, ptr[word(right, r11) - 1]);
  auto apply = [this, is_small, amount = right->immediate - 1](const Reg64& target, bool adding) {
    if (is_small) return adding ? add(target, amount) : sub(target, amount);
    if (adding) {
      add(target, r11);
    } else {
      sub(target, r11);
    }
  };
  Reg64 first = word(left, rax);
  if (node->state && first == result) {
    apply(result, adds);
    jo(out_of_line([=, this, exit = &exit_label(node)] {
      apply(result, !adds);
      jmp(*exit);
    }));
    return;
  }
  Reg64 target = node->state && !file_[static_cast<Register>(result.getIdx())] ? result : rax;
  Label& done = new_label();
  copy(target, first);
  apply(target, adds);
  finish_on_overflow(node, done);
  L(done);
  copy(result, target);
}

// A shift to the left multiplies too, which checks it for overflow.
void Emitter::emit_product(const Node* node) {
  const Node* left = node->inputs[0];
  const Node* right = node->inputs[1];
  bool shifts = node->op == Op::shift_left;
  if (!shifts && left->is_constant()) std::swap(left, right);
  if (right->is_constant()) {
    lea(rax, ptr[word(left, rax) - 1]);
    int64_t factor = shifts ? int64_t{1} << (right->fixnum() & 63) : right->fixnum();
    if (fits_immediate(factor)) {
      imul(rax, rax, static_cast<int>(factor));
    } else {
      imul(rax, constant_word(factor));
    }
  } else {
    mov(shifts ? r11 : rax, word(right, r11));
    sar(shifts ? r11 : rax, 1);
    if (shifts) {
      xor_(eax, eax);
      bts(rax, r11);
    }
    lea(r11, ptr[word(left, r11) - 1]);
    imul(rax, r11);
  }
  Label& done = new_label();
  finish_on_overflow(node, done);
  if (!node->may_widen()) return lea(result_of(node), ptr[rax + 1]);
  inc(rax);
  L(done);
  mov(result_of(node), rax);
}

void Emitter::emit_shift_right(const Node* node) {
  const Node* count = node->inputs[1];
  Reg64 result = result_of(node);
  if (count->is_constant()) {
    copy(result, word(node->inputs[0], result));
    sar(result, static_cast<int>(count->fixnum() & 63));
  } else {
    copy(rax, word(node->inputs[0], rax));
    mov(r11, rcx);
    copy(rcx, word(count, rcx));
    sar(ecx, 1);
    sar(rax, cl);
    mov(rcx, r11);
    mov(result, rax);
  }
  or_(result, 1);
}

// For a positive divisor, rounding down is ~(~x / d) where x is negative. A constant divisor becomes a multiplication.
void Emitter::emit_division(const Node* node) {
  const Node* divisor = node->inputs[1];
  Reg64 result = result_of(node);
  uint64_t known = divisor->is_constant() ? divisor->fixnum() : 0;
  if (std::has_single_bit(known)) {
    copy(result, word(node->inputs[0], result));
    if (node->op == Op::modulo) return and_(result, constant_word(known * 2 - 1));
    sar(result, std::countr_zero(known));
    return or_(result, 1);
  }
  copy(r11, word(node->inputs[0], r11));
  sar(r11, 1);
  push(rdx);
  if (known == 0) {
    copy(rax, word(divisor, rax));
    sar(rax, 1);
    push(rax);
  }
  Address amount = known == 0 ? qword[rsp] : constant_word(known);
  auto apply_sign = [this](const Reg64& number) {
    mov(rax, r11);
    sar(rax, 63);
    xor_(rax, number);
  };
  apply_sign(r11);
  if (known == 0) {
    xor_(edx, edx);
    div(amount);
    mov(rdx, rax);
  } else {
    constexpr int dividend_bits = 62;
    int shift = dividend_bits + std::bit_width(known);
    mul(constant_word(static_cast<uint64_t>((static_cast<unsigned __int128>(1) << shift) / known) + 1));
    shr(rdx, shift - 64);
  }
  apply_sign(rdx);
  if (node->op == Op::modulo) {
    imul(rax, amount);
    sub(r11, rax);
  }
  if (known == 0) pop(rdx);
  pop(rdx);
  Reg64 number = node->op == Op::modulo ? r11 : rax;
  lea(result, ptr[number + number + 1]);
}

void Emitter::emit_bitwise(const Node* node) {
  const Node* left = node->inputs[0];
  const Node* right = node->inputs[1];
  Reg64 result = result_of(node);
  if (left->is_constant() || file_.find(right) == result.getIdx()) std::swap(left, right);
  auto apply = [&](const auto& operand) {
    if (node->op == Op::bit_and) return and_(result, operand);
    return node->op == Op::bit_or ? or_(result, operand) : xor_(result, operand);
  };
  copy(result, word(left, result));
  if (is_immediate(right)) return apply(static_cast<uint32_t>(right->immediate - (node->op == Op::bit_xor ? 1 : 0)));
  apply(word(right, r11));
  if (node->op == Op::bit_xor) or_(result, 1);
}

// As new_float does, with the top four bits turned to the bottom.
void Emitter::emit_box_float(const Node* node) {
  Reg64 result = result_of(node);
  Label& done = new_label();
  Label& slowly = out_of_line([this, result, &done] {
    mov(r11, result);
    ror(r11, 4);
    mov(result, Value::flonum_zero_bits);
    test(r11, r11);
    jz(done);
    call_preserving(reinterpret_cast<uintptr_t>(box_bits), {[this] { push(r11); }});
    mov(result, rax);
    jmp(done);
  });
  movq(result, double_in_register(node->inputs[0]));
  rol(result, 4);
  lea(eax, ptr[result - 3]);
  test(al, 6);
  jnz(slowly);
  cmp(result, 3);
  je(slowly);
  ror(result, 1);
  and_(result, ~3U);
  or_(result, 2);
  L(done);
}

void Emitter::emit_unbox_float(const Node* node) {
  Xmm result = double_result_of(node);
  Reg64 value = word(node->inputs[0], r11);
  Label& done = new_label();
  jump_if_kind(value, types::flonum, types::any, false,
               out_of_line([=, this, &done, exit = node->state ? &exit_label(node) : nullptr] {
                 if (exit) jump_if_kind(value, types::boxed_float, types::any, false, *exit);
                 movsd(result, qword[value + sizeof(Basic)]);
                 jmp(done);
               }));
  cmp(value, constant_word(Value::flonum_zero_bits));
  je(out_of_line([this, result, &done] {
    xorps(result, result);
    jmp(done);
  }));
  // The tag's two bits become those that the top bit implies.
  mov(rax, value);
  sar(rax, 63);
  add(rax, value);
  ror(rax, 3);
  movq(result, rax);
  L(done);
}

// NaN and what is too large convert to the least integer, which then overflows.
void Emitter::emit_float_to_fixnum(const Node* node) {
  Xmm number = double_in_register(node->inputs[0]);
  cvttsd2si(rax, number);
  // By a correction, since `roundsd` needs SSE4.1.
  if (auto rounding = static_cast<Rounding>(node->immediate); rounding != Rounding::towards_zero) {
    xorps(xmm15, xmm15);
    cvtsi2sd(xmm15, rax);
    with_double(node->inputs[0], [this](const Xbyak::Operand& exact) { ucomisd(xmm15, exact); });
    if (rounding == Rounding::down) {
      seta(r11b);
    } else {
      setb(r11b);
    }
    movzx(r11d, r11b);
    if (rounding == Rounding::down) {
      sub(rax, r11);
    } else {
      add(rax, r11);
    }
  }
  add(rax, rax);
  jo(exit_label(node));
  lea(result_of(node), ptr[rax + 1]);
}

void Emitter::emit_float_operator(const Node* node) {
  const Node* left = node->inputs[0];
  const Node* right = node->inputs[1];
  Register result = allocation_.nodes[node->id].result;
  if (file_[result] == right && (node->op == Op::float_add || node->op == Op::float_multiply)) std::swap(left, right);
  Register work = file_[result] == right && left != right ? Register{register_count - 1} : result;
  emit_move({work}, location_of(left, file_));
  with_double(right, [&, target = Xmm(work - first_double_register)](const Xbyak::Operand& operand) {
    if (node->op == Op::float_add) return addsd(target, operand);
    if (node->op == Op::float_subtract) return subsd(target, operand);
    if (node->op == Op::float_multiply) {
      mulsd(target, operand);
    } else {
      divsd(target, operand);
    }
  });
  emit_move({result}, {work});
}

void Emitter::emit_float_function(const Node* node) {
  constexpr uint64_t sign_bit = uint64_t{1} << 63;
  Xmm result = double_result_of(node);
  emit_move({allocation_.nodes[node->id].result}, location_of(node->inputs[0], file_));
  if (node->op == Op::float_sqrt) {
    // Adding zero first makes the root of -0.0 positive, as Ruby has it.
    addsd(result, constant_word(0));
    return sqrtsd(result, result);
  }
  movsd(xmm15, constant_word(node->op == Op::float_negate ? sign_bit : ~sign_bit));
  if (node->op == Op::float_negate) {
    xorps(result, xmm15);
  } else {
    andps(result, xmm15);
  }
}

void Emitter::emit_arithmetic(const Node* node) {
  switch (node->op) {
    case Op::add:
    case Op::subtract: return emit_sum(node);
    case Op::multiply:
    case Op::shift_left: return emit_product(node);
    case Op::shift_right: return emit_shift_right(node);
    case Op::divide:
    case Op::modulo: return emit_division(node);
    case Op::bit_and:
    case Op::bit_or:
    case Op::bit_xor: return emit_bitwise(node);
    case Op::box_float: return emit_box_float(node);
    case Op::unbox_float: return emit_unbox_float(node);
    case Op::float_to_fixnum: return emit_float_to_fixnum(node);
    case Op::fixnum_to_float:
      copy(rax, word(node->inputs[0], rax));
      sar(rax, 1);
      xorps(double_result_of(node), double_result_of(node));
      return cvtsi2sd(double_result_of(node), rax);
    default: return node->inputs.size() == 2 ? emit_float_operator(node) : emit_float_function(node);
  }
}

}  // namespace shinku::jit
