// Short sequences of instructions that need temporaries: moving values, and calling methods and primitives.
#pragma once

#include "compiler/compilation.h"
#include "compiler/function/assembler.h"
#include "compiler/function/registers.h"

namespace shinku::compiler {

// A call whose arguments follow the register `scratch`.
struct CallSetup {
  Reg scratch;
  Reg receiver = self_register;
  uint32_t count = 0;
  uint16_t flags = 0;
  uint32_t keywords = 0;
  Reg block = 0;
};

class MacroAssembler : public Assembler {
 public:
  MacroAssembler(Compilation& unit, FunctionDraft& function, Reg first_temporary)
      : Assembler(function), registers(first_temporary), unit_(unit), image_(function.image) {}

  // These move, return or drop a value, as the destination says.
  void deliver(Destination to, Reg from);
  void deliver_immediate(Destination to, int32_t bits) { deliver_constant(to, Opcode::load_immediate, bits); }
  void deliver_literal(Destination to, uint32_t literal) { deliver_constant(to, Opcode::load_literal, literal); }

  // These put a value in a new temporary.
  Reg push_copy(Reg from) { return push_loaded(Opcode::move, from); }
  Reg push_immediate(int32_t bits) { return push_loaded(Opcode::load_immediate, bits); }
  Reg push_integer(int32_t value) { return push_immediate(value * 2 + 1); }
  Reg push_literal(uint32_t literal) { return push_loaded(Opcode::load_literal, literal); }
  Reg push_symbol(std::string_view name) { return push_literal(unit_.literals.symbol(name)); }
  Reg push_context();
  Reg push_function(uint32_t index) { return push_loaded(Opcode::load_function, index); }

  // Its arguments are the temporaries above scratch, which it frees.
  void emit_primitive(Destination to, Reg scratch, std::string_view name);
  void emit_primitive_call(const CallSetup& call, std::string_view name, Destination to);
  void emit_call(CallSetup call, std::string_view name, Destination to);
  // The result is in a new temporary.
  Reg primitive_of(std::string_view name, std::initializer_list<Reg> arguments);
  Reg call_on(Reg receiver, std::string_view name, std::initializer_list<Reg> arguments = {});

  Registers registers;

 private:
  void deliver_constant(Destination to, Opcode load, uint32_t operand);
  Reg push_loaded(Opcode load, uint32_t operand);

  Compilation& unit_;
  const FunctionImage& image_;
};

}  // namespace shinku::compiler
