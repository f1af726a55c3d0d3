// Comparing, jumping and calling.
#include <cstring>

#include "jit/x64/encoder.h"

// stubs.cpp describes these.
extern "C" void shinku_exit_stub();
extern "C" void shinku_preserving_stub();
extern "C" void shinku_word_preserving_stub();
extern "C" void shinku_tier_up_stub();

namespace shinku::jit {

namespace {

// What replaces the code after a call, once that has become invalid.
struct [[gnu::packed]] ForcedExit {
  uint8_t push_opcode = 0x68;
  uint32_t exit;
  uint8_t jump_opcode = 0xe9;
  uint32_t distance;
};

// As the low half of an opcode has them.
int code_of(Flags flags) {
  constexpr uint8_t codes[] = {4, 5, 2, 3, 7, 6, 12, 13, 15, 14, 0, 1, 8, 9};
  return codes[static_cast<size_t>(flags)];
}

}  // namespace

void Assembler::compare(const Operand& left, const Operand& right) {
  Encoder& x = *encoder_;
  if (!left.is_register())
    return x.with_source(right, left.bytes(), [&](const auto& source) { x.cmp(x.address(left.memory), source); });
  Xbyak::Reg first = Encoder::sized(left.held(), left.bytes());
  if (x.is_immediate(right) && right.number == 0 && !x.is_relocated(right)) return x.test(first, first);
  x.with_source(right, left.bytes(), [&](const auto& source) { x.cmp(first, source); });
}

void Assembler::test_bits(const Operand& value, int64_t mask) {
  Encoder& x = *encoder_;
  if (!value.is_register()) return x.test(x.address(value.memory), static_cast<uint32_t>(mask));
  x.test(Encoder::sized(value.held(), mask < 0 ? 8 : mask <= UINT8_MAX ? 1 : 4), static_cast<uint32_t>(mask));
}

void Assembler::test_tag(Register value, uint8_t mask, uint8_t tag) {
  Encoder& x = *encoder_;
  if (tag == 0) return test_bits(value, mask);
  if (mask == UINT8_MAX) return compare({value, 1}, tag);
  x.lea(x.eax, x.ptr[Encoder::word_register(value) - tag]);
  x.test(x.al, mask);
}

Flags Assembler::test_bit(Register word, Register index) {
  encoder_->bt(Encoder::sized(word, 4), Encoder::sized(index, 4));
  return Flags::below;
}

Flags Assembler::compare_doubles(Test test, const Operand& left, const Operand& right) {
  Encoder& x = *encoder_;
  if (test == Test::float_equal) {
    move(double_scratch, left);
    x.with_double(right, [&](const Xbyak::Operand& source) { x.cmpeqsd(x.xmm15, source); });
    x.movd(x.eax, x.xmm15);
    x.test(x.eax, x.eax);
    return Flags::not_equal;
  }
  // Reversed, so that NaN fails.
  Register greater = right.is_register() ? right.held() : double_scratch;
  move(greater, right);
  x.with_double(left, [&](const Xbyak::Operand& source) { x.ucomisd(Encoder::double_register(greater), source); });
  return test == Test::float_less ? Flags::above : Flags::above_equal;
}

void Assembler::jump(Label target) {
  encoder_->jmp(encoder_->labels[target.id], target.kind == Label::Kind::close ? Encoder::T_SHORT : Encoder::T_AUTO);
}

void Assembler::jump(const Operand& target) {
  if (target.kind == Operand::Kind::memory) return encoder_->jmp(encoder_->address(target.memory));
  move(processor::scratch, target);
  encoder_->jmp(encoder_->rax);
}

void Assembler::jump_if(Flags flags, Label target) {
  Encoder& x = *encoder_;
  // A short jump to an earlier jump there will do. An application's speed depends on its code's size.
  if (target.kind == Label::Kind::rare) {
    constexpr int short_jump_opcode = 0x70;
    size_t& latest = x.rare_jumps[{target.id, flags}];
    auto distance = static_cast<ptrdiff_t>(latest - (size() + 2));
    if (latest != 0 && distance >= INT8_MIN) {
      x.db(short_jump_opcode | code_of(flags));
      return x.db(static_cast<uint8_t>(distance));
    }
    latest = size();
  }
  using Jump = void (Xbyak::CodeGenerator::*)(const Xbyak::Label&, Encoder::LabelType);
  static constexpr Jump jumps[] = {&Encoder::je,  &Encoder::jne, &Encoder::jb,  &Encoder::jae, &Encoder::ja,
                                   &Encoder::jbe, &Encoder::jl,  &Encoder::jge, &Encoder::jg,  &Encoder::jle,
                                   &Encoder::jo,  &Encoder::jno, &Encoder::js,  &Encoder::jns};
  (x.*jumps[static_cast<size_t>(flags)])(x.labels[target.id],
                                         target.kind == Label::Kind::close ? Encoder::T_SHORT : Encoder::T_AUTO);
}

void Assembler::move_if(Flags flags, Register to, const Operand& from) {
  using Move = void (Xbyak::CodeGenerator::*)(const Xbyak::Reg&, const Xbyak::Operand&);
  static constexpr Move moves[] = {&Encoder::cmove, &Encoder::cmovne, &Encoder::cmovb, &Encoder::cmovae,
                                   &Encoder::cmova, &Encoder::cmovbe, &Encoder::cmovl, &Encoder::cmovge,
                                   &Encoder::cmovg, &Encoder::cmovle, &Encoder::cmovo, &Encoder::cmovno,
                                   &Encoder::cmovs, &Encoder::cmovns};
  Encoder& x = *encoder_;
  auto emit = [&](const Xbyak::Operand& source) {
    (x.*moves[static_cast<size_t>(flags)])(Encoder::word_register(to), source);
  };
  from.is_register() ? emit(Encoder::word_register(from.held())) : emit(x.address(from.memory));
}

void Assembler::set_if(Flags flags, Register to) {
  constexpr int set_opcode = 0x90;
  for (int part : {0x40 | to >> 3, 0x0f, set_opcode | code_of(flags), 0xc0 | (to & 7)}) encoder_->db(part);
  move(to, {to, 1});
}

void Assembler::open_frame(std::span<const Register> saved, uint32_t word_count) {
  Encoder& x = *encoder_;
  x.push(x.rbp);
  x.mov(x.rbp, x.rsp);
  for (Register each : saved) push(each);
  if (word_count > saved.size()) x.sub(x.rsp, (word_count - saved.size()) * sizeof(uint64_t));
}

void Assembler::close_frame_and_return() {
  encoder_->leave();
  encoder_->ret();
}

void Assembler::push(const Operand& from) {
  Encoder& x = *encoder_;
  if (from.is_register()) return x.push(Encoder::word_register(from.held()));
  if (x.is_immediate(from)) return x.push(static_cast<uint32_t>(from.number));
  x.push(from.kind == Operand::Kind::memory ? x.address(from.memory) : x.constant(from));
}

void Assembler::pop(const Operand& to) {
  Encoder& x = *encoder_;
  to.is_register() ? x.pop(Encoder::word_register(to.held())) : x.pop(x.address(to.memory));
}

void Assembler::align_stack() { encoder_->and_(encoder_->rsp, -16); }

void Assembler::call(const Operand& target) {
  Encoder& x = *encoder_;
  if (target.kind == Operand::Kind::memory) return x.call(x.address(target.memory));
  if (target.is_register()) return x.call(Encoder::word_register(target.held()));
  if (!code_memory::is_near(target.number)) {
    move(processor::other_scratch, target);
    return call(processor::other_scratch);
  }
  constexpr int call_opcode = 0xe8;
  x.db(call_opcode);
  x.code.links.push_back({size(), static_cast<uintptr_t>(target.number)});
  x.dd(0);
}

void Assembler::call(Label target) { encoder_->call(encoder_->labels[target.id]); }

void Assembler::call_preserving(const Operand& function, std::span<const Operand> arguments, bool has_doubles) {
  constexpr size_t stub_arguments = 4;
  for (size_t index = 0; index < stub_arguments; index++)
    push(index < arguments.size() ? arguments[index] : processor::scratch);
  move(processor::scratch, function);
  call(Operand::address(has_doubles ? shinku_preserving_stub : shinku_word_preserving_stub));
}

void Assembler::call_tier_up_stub() { call(Operand::address(shinku_tier_up_stub)); }

void Assembler::jump_with_exit(uint32_t exit, Label shared) {
  push(exit);
  jump(shared);
}

void Assembler::call_exit_stub() { call(Operand::address(shinku_exit_stub)); }

void Assembler::leave_room_for_exit(uint32_t return_offset) {
  size_t end = return_offset + sizeof(ForcedExit);
  if (size() < end) encoder_->nop(end - size());
}

void force_exit_at(std::span<uint8_t> code, MachineCode::Call call, uint32_t exit_offset) {
  ForcedExit patch{.exit = call.exit, .distance = exit_offset - call.return_offset - uint32_t{sizeof patch}};
  std::memcpy(&code[call.return_offset], &patch, sizeof patch);
}

// Each core notices stores to the code that it has fetched.
void publish_code(std::span<uint8_t> /*code*/) {}

}  // namespace shinku::jit
