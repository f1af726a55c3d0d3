// Finds the local variables that a function sees, and reads and writes them in registers and in Envs.
#pragma once

#include "compiler/function/macro_assembler.h"

namespace shinku::compiler {

struct Variable {
  Scope* owner = nullptr;
  const Local* local = nullptr;

  [[nodiscard]] bool is_register() const { return !local->in_env && !local->lazy_block; }
};

class Variables {
 public:
  Variables(Compilation& unit, MacroAssembler& code, Node function, Scope& scope)
      : unit_(unit), code_(code), node_(function), scope_(scope) {}

  Variable at(uint32_t depth, pm_constant_id_t name);
  // For hidden variables, which the parser has checked to exist.
  Variable named(std::string_view name);
  std::optional<Variable> read_by(Node node);
  // The register that holds this expression already, if any.
  std::optional<Reg> register_of(Node node);
  bool may_assign(Node node, Reg local);

  void load(Variable variable, Reg to);
  void store(Variable variable, Reg from);
  Reg push(Variable variable);
  // Loads the block itself, without making a Proc. Returns `to`.
  Reg load_lazy_block(Variable variable, Reg to);

 private:
  uint32_t env_depth_of(const Scope* owner);

  Compilation& unit_;
  MacroAssembler& code_;
  Node node_;
  Scope& scope_;
};

}  // namespace shinku::compiler
