// Opcodes and decoding, all derived from instructions.def.
#pragma once

#include <array>
#include <cstring>
#include <optional>
#include <span>

#include "bytecode/operands.h"

namespace shinku {

enum class Operator : uint8_t {
#define OPERATOR(name, method) name,
#include "bytecode/operators.def"
};

inline constexpr const char* operator_methods[] = {
#define OPERATOR(name, method) method,
#include "bytecode/operators.def"
};
constexpr size_t operator_count = std::size(operator_methods);

enum class Opcode : Code {
#define INSTRUCTION(name, flow, ...) name,
#include "bytecode/instructions.def"
};

template <class Signature>
struct OperandList;
template <class... Operands>
struct OperandList<void(Operands...)> {
  static constexpr std::array<OperandKind, sizeof...(Operands)> kinds{Operands::kind...};
  // In Code units, with the opcode.
  static constexpr uint8_t length = 1 + (sizeof(Operands) + ...) / sizeof(Code);

  // Of the first operand of this kind, in the same units. Zero if there is none.
  static constexpr uint8_t offset_of(OperandKind kind) {
    uint8_t offset = 1;
    for (size_t index = 0; size_t bytes : {sizeof(Operands)...}) {
      if (kinds[index++] == kind) return offset;
      offset += bytes / sizeof(Code);
    }
    return 0;
  }
};

struct InstructionInfo {
  const char* name;
  Flow flow;
  uint8_t length;
  std::span<const OperandKind> operands;
  std::optional<Operator> op;
};

inline constexpr InstructionInfo instruction_infos[] = {
#define INSTRUCTION(name, flow, ...) \
  {#name, Flow::flow, OperandList<void(__VA_ARGS__)>::length, OperandList<void(__VA_ARGS__)>::kinds, {}},
#define OPERATOR_INSTRUCTION(name, family, op, flow, ...) \
  {#name, Flow::flow, OperandList<void(__VA_ARGS__)>::length, OperandList<void(__VA_ARGS__)>::kinds, Operator::op},
#include "bytecode/instructions.def"
};
constexpr size_t opcode_count = std::size(instruction_infos);

constexpr const InstructionInfo& info_of(Opcode opcode) { return instruction_infos[static_cast<size_t>(opcode)]; }
inline Opcode opcode_at(const Code* pc) { return static_cast<Opcode>(*pc); }
inline const InstructionInfo& info_at(const Code* pc) { return instruction_infos[*pc]; }

// Reads one operand and steps past it.
template <class Operand>
[[gnu::always_inline]] inline Operand read_operand(const Code*& at) {
  Operand operand;
  std::memcpy(&operand, at, sizeof operand);
  at += sizeof operand / sizeof(Code);
  return operand;
}

// Calls handler with the typed operands of the instruction at pc. Signature is void(operands...) from its row.
template <class Signature>
struct Decoder;
template <class... Operands>
struct Decoder<void(Operands...)> {
  template <class Handler>
  [[gnu::always_inline]] static void apply(const Code* pc, Handler&& handler) {
    struct InOrder {
      [[gnu::always_inline]] InOrder(Handler& handler, Operands... operands) { handler(operands...); }
    };
    const Code* at = pc + 1;
    InOrder{handler, read_operand<Operands>(at)...};  // Only braces evaluate from left to right.
  }
};

// Calls visitor with each typed operand of the instruction at pc, in order.
template <class Visitor>
void for_each_operand(const Code* pc, Visitor&& visitor) {
  const Code* at = pc + 1;
  for (OperandKind kind : info_at(pc).operands) {
    auto visit_if = [&]<class... Operands>() {
      ((kind == Operands::kind ? void(visitor(read_operand<Operands>(at))) : void()), ...);
    };
    visit_if.template operator()<Dst, Src, Window, Arguments, DstWindow, BlockStorage, Small, Imm, Target, Name,
                                 LiteralIndex, Child, CallFlags, Profile, ValueSite, IvarSite, CallSite>();
  }
}

// By opcode.
template <OperandKind Kind>
inline constexpr uint8_t operand_offsets[] = {
#define INSTRUCTION(name, flow, ...) OperandList<void(__VA_ARGS__)>::offset_of(Kind),
#include "bytecode/instructions.def"
};

// The first operand of this type in the instruction at pc.
template <class Operand>
std::optional<Operand> find_operand(const Code* pc) {
  const Code* at = pc + operand_offsets<Operand::kind>[*pc];
  return at == pc ? std::nullopt : std::optional(read_operand<Operand>(at));
}

}  // namespace shinku
