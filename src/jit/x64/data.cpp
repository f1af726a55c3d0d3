// Moving and computing.
#include "jit/x64/encoder.h"

namespace shinku::jit {

using processor::rax;
using processor::rcx;

void Assembler::move(Register to, const Operand& from) {
  Encoder& x = *encoder_;
  if (from.is(to) && from.bytes() == 8) return;
  bool is_from_double = from.is_register() && is_double_register(from.held());
  if (is_double_register(to)) {
    Xbyak::Xmm target = Encoder::double_register(to);
    if (is_from_double) return x.movaps(target, Encoder::double_register(from.held()));
    if (from.is_register()) return x.movq(target, Encoder::word_register(from.held()));
    if (from.kind == Operand::Kind::number && from.number == 0) return x.xorps(target, target);
    return x.movsd(target, from.kind == Operand::Kind::memory ? x.address(from.memory) : x.constant(from));
  }
  Xbyak::Reg64 target = Encoder::word_register(to);
  if (is_from_double) return x.movq(target, Encoder::double_register(from.held()));
  if (from.kind == Operand::Kind::number) {
    Xbyak::Reg sized = from.form == Reference::Form::shape_id ? Xbyak::Reg(target.cvt32()) : target;
    return x.with_immediate(from, [&](int64_t number) { x.mov(sized, number); });
  }
  auto load = [&](const Xbyak::Operand& source) {
    if (from.bytes() < 4) return x.movzx(target.cvt32(), source);
    x.mov(Encoder::sized(to, from.bytes()), source);
  };
  if (from.is_register()) return load(Encoder::sized(from.held(), from.bytes()));
  load(x.address(from.memory));
}

bool Assembler::can_store(const Operand& from) const { return from.is_register() || encoder_->is_immediate(from); }

void Assembler::store(const Memory& to, const Operand& from) {
  Encoder& x = *encoder_;
  if (!from.is_register()) return x.with_immediate(from, [&](int64_t number) { x.mov(x.address(to), number); });
  if (is_double_register(from.held())) return x.movsd(x.address(to), Encoder::double_register(from.held()));
  x.mov(x.address(to), Encoder::sized(from.held(), to.bytes));
}

void Assembler::load_address(Register to, const Memory& from) {
  if (from.offset == 0 && from.index == no_register) return move(to, from.base);
  encoder_->lea(Encoder::word_register(to), encoder_->address(from));
}

void Assembler::load_address(Register to, Label label) {
  Encoder& x = *encoder_;
  x.lea(Encoder::word_register(to), x.ptr[x.rip + x.labels[label.id]]);
}

// The processor keeps all loads in order.
void Assembler::move_acquiring(Register to, const Memory& byte) { move(to, byte); }

void Assembler::prefetch(const Memory& place) { encoder_->prefetcht1(encoder_->address(place)); }

void Assembler::apply(Operation operation, Register to, Register left, const Operand& right) {
  Encoder& x = *encoder_;
  Xbyak::Reg64 target = Encoder::word_register(to);
  if (operation == Operation::multiply) return static_cast<void>(multiply_checked(to, left, right));
  if (operation >= Operation::shift_left) {
    auto shift = [&](const Xbyak::Reg64& number, const auto& count) {
      if (operation == Operation::shift_left) return x.shl(number, count);
      if (operation == Operation::shift_right) return x.sar(number, count);
      return operation == Operation::rotate_right ? x.ror(number, count) : x.shr(number, count);
    };
    if (!right.is_register()) {
      move(to, left);
      return shift(target, static_cast<int>(right.number));
    }
    Xbyak::Reg64 number = Encoder::word_register(left);
    Xbyak::Reg64 count = Encoder::word_register(right.held());
    if (!x.is_portable && __builtin_cpu_supports("bmi2")) {
      if (operation == Operation::shift_left) return x.shlx(target, number, count);
      return operation == Operation::shift_right ? x.sarx(target, number, count) : x.shrx(target, number, count);
    }
    // The count must be in cl, so the two trade places meanwhile.
    auto traded = [&](Register each) { return each == rcx ? right.held() : each; };
    x.xchg(x.rcx, count);
    move(traded(to), traded(left));
    shift(Encoder::word_register(traded(to)), x.cl);
    return x.xchg(x.rcx, count);
  }
  if (right.is(to) && to != left) return apply(operation, to, to, left);
  move(to, left);
  bool is_narrow = right.form == Reference::Form::shape_id ||
                   (operation == Operation::bit_and && x.is_immediate(right) && right.number >= 0);
  Xbyak::Reg sized = Encoder::sized(to, is_narrow ? 4 : 8);
  x.with_source(right, 8, [&](const auto& source) {
    if (operation == Operation::add) return x.add(sized, source);
    if (operation == Operation::subtract) return x.sub(sized, source);
    if (operation == Operation::bit_and) return x.and_(sized, source);
    return operation == Operation::bit_or ? x.or_(sized, source) : x.xor_(sized, source);
  });
}

void Assembler::add_to(const Memory& place, int32_t amount) {
  Encoder& x = *encoder_;
  return amount == -1 ? x.dec(x.address(place)) : x.add(x.address(place), amount);
}

Flags Assembler::multiply_checked(Register to, Register left, const Operand& right) {
  Encoder& x = *encoder_;
  Xbyak::Reg64 target = Encoder::word_register(to);
  if (x.is_immediate(right)) {
    x.imul(target, Encoder::word_register(left), static_cast<int>(right.number));
  } else if (right.is(to)) {
    x.imul(target, Encoder::word_register(left));
  } else {
    move(to, left);
    right.is_register() ? x.imul(target, Encoder::word_register(right.held())) : x.imul(target, x.constant(right));
  }
  return Flags::overflow;
}

void Assembler::multiply_high(uint64_t factor) {
  Encoder& x = *encoder_;
  x.push(x.rdx);
  x.mul(x.constant(factor));
  move(rax, processor::rdx);
  x.pop(x.rdx);
}

void Assembler::divide(Register divisor) {
  Encoder& x = *encoder_;
  x.push(x.rdx);
  x.xor_(x.edx, x.edx);
  divisor == processor::rdx ? x.div(x.qword[x.rsp]) : x.div(Encoder::word_register(divisor));
  x.pop(x.rdx);
}

void Assembler::apply_to_doubles(Op op, Register to, Register left, const Operand& right) {
  Encoder& x = *encoder_;
  bool is_in_the_way = right.is(to) && to != left;
  if (is_in_the_way && (op == Op::float_add || op == Op::float_multiply)) return apply_to_doubles(op, to, to, left);
  Register work = is_in_the_way ? double_scratch : to;
  move(work, left);
  x.with_double(right, [&, target = Encoder::double_register(work)](const Xbyak::Operand& source) {
    if (op == Op::float_add) return x.addsd(target, source);
    if (op == Op::float_subtract) return x.subsd(target, source);
    return op == Op::float_multiply ? x.mulsd(target, source) : x.divsd(target, source);
  });
  move(to, work);
}

void Assembler::apply_to_double(Op op, Register to, Register from) {
  Encoder& x = *encoder_;
  Xbyak::Xmm target = Encoder::double_register(to);
  move(to, from);
  if (op == Op::float_sqrt) return x.sqrtsd(target, target);
  Encoder::Vector sign{0, 0, 0, 0, 0, 0, 0, 0x80};
  Encoder::Vector rest{0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f};
  op == Op::float_negate ? x.xorps(target, x.constant(sign)) : x.andps(target, x.constant(rest));
}

void Assembler::convert_to_double(Register to, Register from) {
  move(to, 0);  // Or it would wait for the register's last value.
  encoder_->cvtsi2sd(Encoder::double_register(to), Encoder::word_register(from));
}

// By a correction, since `roundsd` needs SSE4.1.
void Assembler::round(const Operand& from, Rounding rounding) {
  Encoder& x = *encoder_;
  x.with_double(from, [&](const Xbyak::Operand& exact) { x.cvttsd2si(x.rax, exact); });
  if (rounding == Rounding::towards_zero) return;
  convert_to_double(double_scratch, rax);
  x.with_double(from, [&](const Xbyak::Operand& exact) { x.ucomisd(x.xmm15, exact); });
  set_if(rounding == Rounding::down ? Flags::above : Flags::below, processor::other_scratch);
  apply(rounding == Rounding::down ? Operation::subtract : Operation::add, rax, rax, processor::other_scratch);
}

bool Assembler::has_vectors() { return __builtin_cpu_supports("ssse3") != 0; }

void Assembler::skip_vector(Register at, const VectorTest& test, Label if_no_stop) {
  Encoder& x = *encoder_;
  auto repeated = [&](uint8_t byte) {
    Encoder::Vector bytes;
    bytes.fill(byte);
    return x.constant(bytes);
  };
  Xbyak::Reg64 position = Encoder::word_register(at);
  x.movdqu(x.xmm0, x.ptr[position]);
  if (test.only_stop) {
    x.pcmpeqb(x.xmm0, repeated(*test.only_stop));
    x.pmovmskb(x.eax, x.xmm0);
  } else {
    x.movdqa(x.xmm1, x.constant(test.rows));
    x.pshufb(x.xmm1, x.xmm0);
    x.psrlw(x.xmm0, 4);
    x.pand(x.xmm0, repeated(0x0f));
    x.movdqa(x.xmm2, x.constant(Encoder::Vector{1, 2, 4, 8, 16, 32, 64, 128}));
    x.pshufb(x.xmm2, x.xmm0);
    x.pand(x.xmm1, x.xmm2);
    x.pxor(x.xmm0, x.xmm0);
    x.pcmpeqb(x.xmm1, x.xmm0);
    x.pmovmskb(x.eax, x.xmm1);
    if (test.has_bits_for_stops) x.xor_(x.eax, 0xffff);
  }
  x.add(position, vector_bytes);
  x.bsf(x.eax, x.eax);
  jump_if(Flags::equal, if_no_stop);
  x.lea(position, x.ptr[position + x.rax - vector_bytes]);
}

}  // namespace shinku::jit
