// Moving and computing.
#include "jit/arm64/encoder.h"

namespace shinku::jit {

using a64::x10;
using a64::x16;
using a64::x17;

void Assembler::move(Register to, const Operand& from) {
  Encoder& a = *encoder_;
  if (to == processor::stack) {
    a.mov(a64::sp, a.in_register(from, x16));
  } else if (!is_double_register(to)) {
    a.load(Encoder::word_register(to), from);
  } else if (from.is_register() && !is_double_register(from.held())) {
    a.fmov(Encoder::double_register(to), Encoder::word_register(from.held()));
  } else if (a64::VecD target = Encoder::double_register(to), source = a.in_double_register(from, target);
             source.id() != target.id()) {
    a.fmov(target, source);
  }
}

void Assembler::move_acquiring(Register to, const Memory& byte) {
  encoder_->add_number(x17, Encoder::word_register(byte.base), byte.offset);
  encoder_->ldarb(Encoder::word_register(to).w(), a64::ptr(x17));
}

// Left to the processor, until it can be measured on one.
void Assembler::prefetch(const Memory& /*place*/) {}

bool Assembler::can_store(const Operand& /*from*/) const { return true; }

void Assembler::store(const Memory& to, const Operand& from) {
  Encoder& a = *encoder_;
  if (from.is_register() && is_double_register(from.held())) {
    a.str(Encoder::double_register(from.held()), a.address(to));
    return;
  }
  a64::GpX value = a.is_plain_number(from) && from.number == 0 ? a64::xzr : a.in_register(from, x16);
  a.store(a.address(to), to.bytes, value);
}

void Assembler::load_address(Register to, const Memory& from) {
  Encoder& a = *encoder_;
  a64::GpX target = Encoder::word_register(to);
  a64::GpX base = Encoder::word_register(from.base);
  if (from.index != no_register) a.add(target, base, Encoder::word_register(from.index), a64::lsl(from.index_shift));
  a.add_number(target, from.index != no_register ? target : base, from.offset);
}

void Assembler::load_address(Register to, Label label) {
  encoder_->adr(Encoder::word_register(to), Encoder::label_of(label));
}

void Assembler::apply(Operation operation, Register to, Register left, const Operand& right) {
  Encoder& a = *encoder_;
  a64::GpX target = Encoder::word_register(to);
  a64::GpX first = Encoder::word_register(left);
  if (operation <= Operation::subtract) return a.add_or_subtract(operation == Operation::add, target, first, right);
  using Inst = a64::Inst;
  constexpr asmjit::InstId instructions[] = {Inst::kIdMul, Inst::kIdAnd, Inst::kIdOrr, Inst::kIdEor,
                                             Inst::kIdLsl, Inst::kIdAsr, Inst::kIdLsr, Inst::kIdRor};
  asmjit::InstId instruction = instructions[static_cast<size_t>(operation) - static_cast<size_t>(Operation::multiply)];
  bool is_immediate = a.is_plain_number(right) && operation != Operation::multiply &&
                      (operation >= Operation::shift_left || a64::Utils::isLogicalImm(right.number, 64));
  if (is_immediate && right.number == 0) return move(to, left);
  is_immediate ? a.emit(instruction, target, first, asmjit::Imm(right.number))
               : a.emit(instruction, target, first, a.in_register(right, x17));
}

void Assembler::add_to(const Memory& place, int32_t amount) {
  Encoder& a = *encoder_;
  a64::Mem address = a.address(place);
  a64::Gp value = Encoder::sized(x16, place.bytes);
  a.ldr(value, address);
  a.add_or_subtract(true, value, value, amount);
  a.str(value, address);
}

// The upper half of the product must be all sign.
Flags Assembler::multiply_checked(Register to, Register left, const Operand& right) {
  Encoder& a = *encoder_;
  a64::GpX factor = a.in_register(right, x17);
  a.smulh(x16, Encoder::word_register(left), factor);
  a.mul(Encoder::word_register(to), Encoder::word_register(left), factor);
  a.cmp(x16, Encoder::word_register(to), a64::asr(63));
  return Flags::not_equal;
}

void Assembler::multiply_high(uint64_t factor) { encoder_->umulh(x10, x10, encoder_->in_register(factor, x16)); }

void Assembler::divide(Register divisor) { encoder_->udiv(x10, x10, Encoder::word_register(divisor)); }

void Assembler::apply_to_doubles(Op op, Register to, Register left, const Operand& right) {
  using Inst = a64::Inst;
  asmjit::InstId instruction = op == Op::float_add        ? Inst::kIdFadd_v
                               : op == Op::float_subtract ? Inst::kIdFsub_v
                               : op == Op::float_multiply ? Inst::kIdFmul_v
                                                          : Inst::kIdFdiv_v;
  encoder_->emit(instruction, Encoder::double_register(to), Encoder::double_register(left),
                 encoder_->in_double_register(right, a64::d24));
}

void Assembler::apply_to_double(Op op, Register to, Register from) {
  using Inst = a64::Inst;
  encoder_->emit(op == Op::float_sqrt     ? Inst::kIdFsqrt_v
                 : op == Op::float_negate ? Inst::kIdFneg_v
                                          : Inst::kIdFabs_v,
                 Encoder::double_register(to), Encoder::double_register(from));
}

void Assembler::convert_to_double(Register to, Register from) {
  encoder_->scvtf(Encoder::double_register(to), Encoder::word_register(from));
}

// What is out of range saturates, but NaN would give zero.
void Assembler::round(const Operand& from, Rounding rounding) {
  Encoder& a = *encoder_;
  a64::VecD number = a.in_double_register(from, a64::d24);
  rounding == Rounding::down ? a.fcvtms(x10, number)
  : rounding == Rounding::up ? a.fcvtps(x10, number)
                             : a.fcvtzs(x10, number);
  a.fcmp(number, number);
  move_if(Flags::overflow, processor::scratch, INT64_MIN);
}

bool Assembler::has_vectors() { return true; }

void Assembler::skip_vector(Register at, const VectorTest& test, Label if_no_stop) {
  using a64::v0, a64::v1, a64::v2, a64::v3;
  Encoder& a = *encoder_;
  a64::GpX position = Encoder::word_register(at);
  a.ldr(v0, a64::ptr_post(position, vector_bytes));
  a.movi(v1.b16(), test.only_stop.value_or(0x0f));
  if (test.only_stop) {
    a.cmeq(v0.b16(), v0.b16(), v1.b16());
  } else {
    a.ldr(v2, a.constant(test.rows));
    a.ldr(v3, a.constant(Encoder::Vector{1, 2, 4, 8, 16, 32, 64, 128}));
    a.and_(v1.b16(), v1.b16(), v0.b16());
    a.ushr(v0.b16(), v0.b16(), 4);
    a.tbl(v1.b16(), v2.b16(), v1.b16());
    a.tbl(v0.b16(), v3.b16(), v0.b16());
    a.cmtst(v0.b16(), v0.b16(), v1.b16());
    if (!test.has_bits_for_stops) a.not_(v0.b16(), v0.b16());
  }
  // Four bits for each byte.
  a.shrn(v0.b8(), v0.h8(), 4);
  a.fmov(x10, a64::d0);
  a.cbz(x10, Encoder::label_of(if_no_stop));
  a.rbit(x10, x10);
  a.clz(x10, x10);
  a.add(position, position, x10, a64::lsr(2));
  a.sub(position, position, vector_bytes);
}

}  // namespace shinku::jit
