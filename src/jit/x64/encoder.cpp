#include "jit/x64/encoder.h"

#include <cstdio>

#include "jit/reports.h"

namespace shinku::jit {

namespace {

// The buffer is only ever copied from.
struct PlainMemory : Xbyak::Allocator {
  [[nodiscard]] bool useProtect() const override { return false; }
};

Xbyak::Allocator* plain_memory() {
  static auto* memory = new PlainMemory;
  return memory;
}

}  // namespace

Assembler::Encoder::Encoder(MachineCode& code, bool is_portable)
    : CodeGenerator(Xbyak::DEFAULT_MAX_CODE_SIZE, Xbyak::AutoGrow, plain_memory()),
      code(code),
      is_portable(is_portable) {
  setDefaultJmpNEAR(true);
}

Xbyak::Address Assembler::Encoder::address(const Memory& memory) {
  Xbyak::RegExp place(memory.offset);
  if (memory.base == thread_pointer) {
    putSeg(fs);
  } else {
    place = place + word_register(memory.base);
  }
  if (memory.index != no_register) place = place + word_register(memory.index) * (1 << memory.index_shift);
  return Xbyak::AddressFrame(memory.bytes * 8)[place];
}

Xbyak::Address Assembler::Encoder::constant(const jit::Operand& number) {
  return qword[rip + words[{number.number, is_portable ? number.form : std::nullopt}]];
}

Xbyak::Address Assembler::Encoder::constant(const Vector& bytes) { return ptr[rip + vectors[bytes]]; }

void Assembler::Encoder::add_constants() {
  nop(-getSize() % (vectors.empty() ? sizeof(uint64_t) : vector_bytes));
  for (auto& [bytes, label] : vectors) {
    L(label);
    db(bytes.data(), bytes.size());
  }
  for (auto& [number, label] : words) {
    L(label);
    if (number.second) code.references.push_back({static_cast<uint32_t>(getSize()), *number.second});
    dq(number.first);
  }
}

Assembler::Assembler(MachineCode& code, bool is_portable) : encoder_(std::make_unique<Encoder>(code, is_portable)) {}

Assembler::~Assembler() = default;

void Assembler::finish() {
  Encoder& x = *encoder_;
  x.code.instruction_bytes = size();
  x.add_constants();
  x.ready();
  int error = Xbyak::GetError();
  if (error == 0) x.code.bytes.assign(x.getCode(), x.getCode() + size());
  if (error != 0 && options.stress)
    std::fprintf(stderr, "shinku: cannot assemble: %s\n", Xbyak::ConvertErrorToString(error));
  Xbyak::ClearError();
}

uint32_t Assembler::size() const { return encoder_->getSize(); }

Label Assembler::new_label(Label::Kind kind) {
  encoder_->labels.emplace_back();
  return {static_cast<uint32_t>(encoder_->labels.size() - 1), kind};
}

void Assembler::bind(Label label) { encoder_->L(encoder_->labels[label.id]); }

void Assembler::align_for_loop() { encoder_->nop(-size() % 16); }

void Assembler::embed(std::span<const uint8_t> bytes) { encoder_->db(bytes.data(), bytes.size()); }

}  // namespace shinku::jit
