// AsmJit, with the assembler's operands, labels and constants in its terms. x16 holds a value that is on its way, and
// x17 an address or a second value.
#pragma once

#include <asmjit/arm.h>
#include <asmjit/arm/a64assembler.h>
#include <asmjit/arm/a64utils.h>

#include <map>

#include "jit/machine/assembler.h"

namespace shinku::jit {

namespace a64 = asmjit::a64;

struct Assembler::Encoder : a64::Assembler, asmjit::ErrorHandler {
  using Vector = std::array<uint8_t, vector_bytes>;

  Encoder(MachineCode& machine_code, bool is_portable);
  void handleError(asmjit::Error error, const char* message, asmjit::BaseEmitter* origin) override;

  static a64::GpX word_register(Register each);
  static a64::VecD double_register(Register each);
  static a64::Gp sized(const a64::GpX& word, uint8_t bytes) { return bytes == 8 ? a64::Gp(word) : word.w(); }
  static a64::CondCode condition(Flags flags);
  static asmjit::Label label_of(jit::Label label) { return asmjit::Label(label.id); }

  [[nodiscard]] bool is_relocated(const jit::Operand& operand) const { return is_portable && operand.form; }
  [[nodiscard]] bool is_plain_number(const jit::Operand& operand) const {
    return operand.kind == jit::Operand::Kind::number && !is_relocated(operand);
  }

  // These leave the flags alone, and may change x17.
  void add_number(const a64::GpX& to, const a64::GpX& from, int64_t number);
  a64::Mem address(Memory memory);
  void load(const a64::GpX& to, const jit::Operand& from);
  void store(const a64::Mem& to, uint8_t bytes, const a64::GpX& from);
  // Its own register, or else the spare one, loaded with it.
  a64::GpX in_register(const jit::Operand& value, const a64::GpX& spare);
  a64::VecD in_double_register(const jit::Operand& value, const a64::VecD& spare);
  // It sets the flags.
  void add_or_subtract(bool adds, const a64::Gp& to, const a64::Gp& left, const jit::Operand& right);

  a64::Mem constant(const jit::Operand& number);
  a64::Mem constant(const Vector& bytes);
  void add_constants();

  asmjit::CodeHolder holder;
  MachineCode& machine_code;
  const bool is_portable;
  bool has_failed = false;
  int64_t frame_bytes = 0;
  std::map<std::pair<int64_t, std::optional<Reference::Form>>, asmjit::Label> words;
  std::map<Vector, asmjit::Label> vectors;
};

}  // namespace shinku::jit
