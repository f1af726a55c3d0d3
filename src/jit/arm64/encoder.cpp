#include "jit/arm64/encoder.h"

#include <cstdio>

#include "jit/reports.h"

namespace shinku::jit {

using a64::x17;

Assembler::Encoder::Encoder(MachineCode& machine_code, bool is_portable)
    : machine_code(machine_code), is_portable(is_portable) {
  holder.init(asmjit::Environment::host());
  holder.setErrorHandler(this);
  holder.attach(this);
}

// A branch or a constant that is over a megabyte away is one.
void Assembler::Encoder::handleError(asmjit::Error /*error*/, const char* message, asmjit::BaseEmitter* /*origin*/) {
  if (!has_failed && options.stress) std::fprintf(stderr, "shinku: cannot assemble: %s\n", message);
  has_failed = true;
}

a64::GpX Assembler::Encoder::word_register(Register each) {
  constexpr Register first_kept = 10;
  if (each == processor::stack) return a64::sp;
  if (each == processor::frame) return a64::x29;
  if (each >= processor::scratch) return a64::x(10 + each - processor::scratch);
  return a64::x(each < first_kept ? each : 19 + each - first_kept);
}

a64::VecD Assembler::Encoder::double_register(Register each) {
  int index = each - first_double_register;
  return a64::d(index < 8 ? index : index + 8);
}

a64::CondCode Assembler::Encoder::condition(Flags flags) {
  using enum a64::CondCode;
  constexpr a64::CondCode codes[] = {kEQ, kNE, kLO, kHS, kHI, kLS, kLT, kGE, kGT, kLE, kVS, kVC, kMI, kPL};
  return codes[static_cast<size_t>(flags)];
}

void Assembler::Encoder::add_number(const a64::GpX& to, const a64::GpX& from, int64_t number) {
  constexpr uint64_t low_bits = 0xfff;
  uint64_t amount = number < 0 ? -static_cast<uint64_t>(number) : number;
  if (amount >> 24 != 0) {
    mov(x17, number);
    add(to, from, x17);
    return;
  }
  a64::GpX source = from;
  for (uint64_t part : {amount & ~low_bits, amount & low_bits}) {
    if (part == 0) continue;
    number < 0 ? sub(to, source, part) : add(to, source, part);
    source = to;
  }
  if (source.id() != to.id()) mov(to, source);
}

a64::Mem Assembler::Encoder::address(Memory memory) {
  constexpr int64_t unscaled_reach = 256;
  // Offsets reach much further upwards.
  if (memory.base == processor::frame && memory.offset < -unscaled_reach) {
    memory.base = processor::stack;
    memory.offset += frame_bytes;
  }
  a64::GpX base = x17;
  if (memory.base == thread_pointer) {
    mrs(x17, a64::Predicate::SysReg::kTPIDR_EL0);
  } else {
    base = word_register(memory.base);
  }
  if (memory.index != no_register) {
    if (memory.offset == 0 && memory.index_shift == 0) return a64::ptr(base, word_register(memory.index));
    add(x17, base, word_register(memory.index), a64::lsl(memory.index_shift));
    base = x17;
  }
  int64_t offset = memory.offset;
  bool is_scaled = offset >= 0 && offset % memory.bytes == 0 && offset / memory.bytes < 4096;
  if (is_scaled || (offset >= -unscaled_reach && offset < unscaled_reach))
    return a64::ptr(base, static_cast<int32_t>(offset));
  // Only a plain base has an offset so large that this needs x17 too.
  add_number(x17, base, offset);
  return a64::ptr(x17);
}

void Assembler::Encoder::load(const a64::GpX& to, const jit::Operand& from) {
  uint8_t bytes = from.bytes();
  if (from.kind == jit::Operand::Kind::number) {
    is_relocated(from) ? ldr(to, constant(from)) : mov(to, from.number);
  } else if (from.kind == jit::Operand::Kind::memory) {
    a64::Mem place = address(from.memory);
    bytes == 1 ? ldrb(to.w(), place) : bytes == 2 ? ldrh(to.w(), place) : ldr(sized(to, bytes), place);
  } else if (is_double_register(from.held())) {
    fmov(to, double_register(from.held()));
  } else if (bytes != 8) {
    and_(to, word_register(from.held()), (uint64_t{1} << bytes * 8) - 1);
  } else if (to.id() != word_register(from.held()).id()) {
    mov(to, word_register(from.held()));
  }
}

void Assembler::Encoder::store(const a64::Mem& to, uint8_t bytes, const a64::GpX& from) {
  bytes == 1 ? strb(from.w(), to) : bytes == 2 ? strh(from.w(), to) : str(sized(from, bytes), to);
}

a64::GpX Assembler::Encoder::in_register(const jit::Operand& value, const a64::GpX& spare) {
  if (value.is_register() && value.bytes() >= 4 && !value.is(processor::stack)) return word_register(value.held());
  load(spare, value);
  return spare;
}

a64::VecD Assembler::Encoder::in_double_register(const jit::Operand& value, const a64::VecD& spare) {
  if (value.is_register()) return double_register(value.held());
  ldr(spare, value.kind == jit::Operand::Kind::memory ? address(value.memory) : constant(value));
  return spare;
}

void Assembler::Encoder::add_or_subtract(bool adds, const a64::Gp& to, const a64::Gp& left, const jit::Operand& right) {
  auto emit_with = [&](bool is_addition, const auto& amount) {
    is_addition ? this->adds(to, left, amount) : subs(to, left, amount);
  };
  if (is_plain_number(right) && right.number > -4096 && right.number < 4096)
    return emit_with(adds == (right.number >= 0), asmjit::Imm(std::abs(right.number)));
  emit_with(adds, sized(in_register(right, x17), left.size()));
}

a64::Mem Assembler::Encoder::constant(const jit::Operand& number) {
  auto [known, is_new] = words.try_emplace({number.number, is_portable ? number.form : std::nullopt});
  if (is_new) known->second = newLabel();
  return a64::ptr(known->second);
}

a64::Mem Assembler::Encoder::constant(const Vector& bytes) {
  auto [known, is_new] = vectors.try_emplace(bytes);
  if (is_new) known->second = newLabel();
  return a64::ptr(known->second);
}

void Assembler::Encoder::add_constants() {
  align(asmjit::AlignMode::kData, vectors.empty() ? sizeof(uint64_t) : vector_bytes);
  for (const auto& [bytes, label] : vectors) {
    bind(label);
    embed(bytes.data(), bytes.size());
  }
  for (const auto& [number, label] : words) {
    bind(label);
    if (number.second) machine_code.references.push_back({static_cast<uint32_t>(offset()), *number.second});
    embedInt64(number.first);
  }
}

Assembler::Assembler(MachineCode& code, bool is_portable) : encoder_(std::make_unique<Encoder>(code, is_portable)) {}

Assembler::~Assembler() = default;

void Assembler::finish() {
  Encoder& a = *encoder_;
  a.machine_code.instruction_bytes = size();
  a.add_constants();
  if (!a.has_failed && !a.holder.hasUnresolvedLinks()) a.machine_code.bytes.assign(a.bufferData(), a.bufferPtr());
}

uint32_t Assembler::size() const { return encoder_->offset(); }

Label Assembler::new_label(Label::Kind kind) { return {encoder_->newLabel().id(), kind}; }

void Assembler::bind(Label label) { encoder_->bind(Encoder::label_of(label)); }

void Assembler::align_for_loop() { encoder_->align(asmjit::AlignMode::kCode, 16); }

void Assembler::embed(std::span<const uint8_t> bytes) { encoder_->embed(bytes.data(), bytes.size()); }

}  // namespace shinku::jit
