// Comparing, jumping and calling.
#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstring>

#include "jit/arm64/encoder.h"
#include "runtime/threads/thread.h"

// stubs.cpp describes these.
extern "C" void shinku_exit_stub();
extern "C" void shinku_preserving_stub();
extern "C" void shinku_word_preserving_stub();
extern "C" void shinku_tier_up_stub();

namespace shinku::jit {

using a64::sp;
using a64::x16;
using a64::x17;
using a64::x29;
using a64::x30;

constexpr int32_t stack_alignment = 16;
// What replaces the code after a call, once that has become invalid: as jump_with_exit.
using ForcedExit = std::array<uint32_t, 3>;

void Assembler::compare(const Operand& left, const Operand& right) {
  Encoder& a = *encoder_;
  uint8_t bytes = left.bytes() == 8 ? 8 : 4;
  a.add_or_subtract(false, Encoder::sized(a64::xzr, bytes), Encoder::sized(a.in_register(left, x16), bytes), right);
}

void Assembler::test_bits(const Operand& value, int64_t mask) {
  Encoder& a = *encoder_;
  a64::GpX word = a.in_register(value, x16);
  a64::Utils::isLogicalImm(mask, 64) ? a.tst(word, mask) : a.tst(word, a.in_register(mask, x17));
}

void Assembler::test_tag(Register value, uint8_t mask, uint8_t tag) {
  load_address(processor::scratch, {value, -int64_t{tag}});
  test_bits(processor::scratch, mask);
}

Flags Assembler::test_bit(Register word, Register index) {
  encoder_->lsr(x16, Encoder::word_register(word), Encoder::word_register(index));
  encoder_->tst(x16, 1);
  return Flags::not_equal;
}

// None of these holds for NaN.
Flags Assembler::compare_doubles(Test test, const Operand& left, const Operand& right) {
  Encoder& a = *encoder_;
  a64::VecD first = a.in_double_register(left, a64::d24);
  a.fcmp(first, a.in_double_register(right, a64::d25));
  return test == Test::float_equal ? Flags::equal : test == Test::float_less ? Flags::negative : Flags::below_equal;
}

void Assembler::jump(Label target) { encoder_->b(Encoder::label_of(target)); }

void Assembler::jump(const Operand& target) { encoder_->br(encoder_->in_register(target, x16)); }

void Assembler::jump_if(Flags flags, Label target) {
  encoder_->b(Encoder::condition(flags), Encoder::label_of(target));
}

void Assembler::move_if(Flags flags, Register to, const Operand& from) {
  a64::GpX target = Encoder::word_register(to);
  encoder_->csel(target, encoder_->in_register(from, x16), target, Encoder::condition(flags));
}

void Assembler::set_if(Flags flags, Register to) {
  encoder_->cset(Encoder::word_register(to), Encoder::condition(flags));
}

void Assembler::open_frame(std::span<const Register> saved, uint32_t word_count) {
  Encoder& a = *encoder_;
  a.stp(x29, x30, a64::ptr_pre(sp, -stack_alignment));
  a.mov(x29, sp);
  a.frame_bytes = int64_t{word_count} * 8;
  a.add_number(sp, sp, -a.frame_bytes);
  for (size_t index = 0; index < saved.size(); index += 2) {
    a64::GpX lower = index + 1 < saved.size() ? Encoder::word_register(saved[index + 1]) : a64::xzr;
    a.stp(lower, Encoder::word_register(saved[index]), a64::ptr(x29, -8 * static_cast<int32_t>(index + 2)));
  }
}

void Assembler::close_frame_and_return() {
  encoder_->mov(sp, x29);
  encoder_->ldp(x29, x30, a64::ptr_post(sp, stack_alignment));
  encoder_->ret(x30);
}

void Assembler::push(const Operand& from) {
  encoder_->str(encoder_->in_register(from, x16), a64::ptr_pre(sp, -stack_alignment));
}

void Assembler::pop(const Operand& to) {
  Encoder& a = *encoder_;
  a.ldr(to.is_register() ? Encoder::word_register(to.held()) : x16, a64::ptr_post(sp, stack_alignment));
  if (!to.is_register()) a.store(a.address(to.memory), to.bytes(), x16);
}

// It always is.
void Assembler::align_stack() {}

// `bl` reaches only 128 MB, and the executable is further away.
void Assembler::call(const Operand& target) { encoder_->blr(encoder_->in_register(target, x16)); }

void Assembler::call(Label target) { encoder_->bl(Encoder::label_of(target)); }

void Assembler::call_preserving(const Operand& function, std::span<const Operand> arguments, bool has_doubles) {
  for (uint32_t index = 0; index < arguments.size(); index++) encoder_->load(a64::x(12 + index), arguments[index]);
  move(processor::scratch, function);
  call(Operand::address(has_doubles ? shinku_preserving_stub : shinku_word_preserving_stub));
}

void Assembler::call_tier_up_stub() { call(Operand::address(shinku_tier_up_stub)); }

void Assembler::jump_with_exit(uint32_t exit, Label shared) {
  encoder_->mov(a64::w15, exit);
  jump(shared);
}

void Assembler::call_exit_stub() { call(Operand::address(shinku_exit_stub)); }

void Assembler::leave_room_for_exit(uint32_t return_offset) {
  while (size() < return_offset + sizeof(ForcedExit)) encoder_->nop();
}

void force_exit_at(std::span<uint8_t> code, MachineCode::Call call, uint32_t exit_offset) {
  constexpr uint32_t movz_w15 = 0x5280000f;
  constexpr uint32_t movk_w15_upper = 0x72a0000f;
  constexpr uint32_t branch = 0x14000000;
  uint32_t distance = (exit_offset - call.return_offset) / sizeof(uint32_t) - 2;
  ForcedExit patch{movz_w15 | (call.exit & 0xffff) << 5, movk_w15_upper | (call.exit >> 16) << 5, branch | distance};
  std::memcpy(&code[call.return_offset], patch.data(), sizeof patch);
}

// docs/arm64.md has the rules.
void publish_code(std::span<uint8_t> code) {
  __builtin___clear_cache(reinterpret_cast<char*>(code.data()), reinterpret_cast<char*>(code.data() + code.size()));
  auto membarrier = [](int command) { return syscall(SYS_membarrier, command, 0, 0) == 0; };
  if (!has_other_threads() || membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE)) return;
  if (membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE))
    membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE);
}

}  // namespace shinku::jit
