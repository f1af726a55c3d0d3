// Xbyak, with the assembler's operands, labels and constants in its terms.
#pragma once

#include <xbyak/xbyak.h>

#include <map>

#include "jit/machine/assembler.h"

namespace shinku::jit {

struct Assembler::Encoder : Xbyak::CodeGenerator {
  using Vector = std::array<uint8_t, vector_bytes>;

  Encoder(MachineCode& code, bool is_portable);

  static Xbyak::Reg64 word_register(Register each) { return Xbyak::Reg64(each); }
  static Xbyak::Xmm double_register(Register each) { return Xbyak::Xmm(each - first_double_register); }
  static Xbyak::Reg sized(Register each, uint8_t bytes) { return word_register(each).changeBit(bytes * 8); }
  static bool fits_immediate(int64_t number) { return number == static_cast<int32_t>(number); }

  [[nodiscard]] bool is_relocated(const jit::Operand& operand) const { return is_portable && operand.form; }
  [[nodiscard]] bool is_immediate(const jit::Operand& operand) const {
    return operand.kind == jit::Operand::Kind::number && fits_immediate(operand.number) &&
           (!is_relocated(operand) || operand.form == Reference::Form::shape_id);
  }

  // For the instruction that comes next.
  Xbyak::Address address(const Memory& memory);
  Xbyak::Address constant(const jit::Operand& number);
  Xbyak::Address constant(const Vector& bytes);
  void add_constants();

  // For an instruction that ends in the number. If that is relocated, it gets room for any other.
  template <class Emit>
  void with_immediate(const jit::Operand& number, Emit emit) {
    if (!is_relocated(number)) return emit(number.number);
    size_t bytes = Reference::size_of(*number.form);
    emit(bytes == sizeof(int32_t) ? INT32_MAX : INT64_MAX);
    rewrite(getSize() - bytes, number.number, bytes);
    code.references.push_back({static_cast<uint32_t>(getSize() - bytes), *number.form});
  }

  // Calls back with an immediate, a register of this size or an address.
  template <class Emit>
  void with_source(const jit::Operand& source, uint8_t bytes, Emit emit) {
    if (is_immediate(source))
      return with_immediate(source, [&](int64_t number) { emit(static_cast<uint32_t>(number)); });
    if (source.is_register()) return emit(sized(source.held(), bytes));
    emit(source.kind == jit::Operand::Kind::memory ? address(source.memory) : constant(source));
  }

  template <class Emit>
  void with_double(const jit::Operand& source, Emit emit) {
    if (source.is_register()) return emit(double_register(source.held()));
    emit(source.kind == jit::Operand::Kind::memory ? address(source.memory) : constant(source));
  }

  MachineCode& code;
  const bool is_portable;
  std::deque<Xbyak::Label> labels;
  // By rare label and flags: where the latest such jump is.
  std::map<std::pair<uint32_t, Flags>, size_t> rare_jumps;
  std::map<std::pair<int64_t, std::optional<Reference::Form>>, Xbyak::Label> words;
  std::map<Vector, Xbyak::Label> vectors;
};

}  // namespace shinku::jit
