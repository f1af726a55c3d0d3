// The comment `# shareable_constant_value`, under which a constant's value is made shareable before it is assigned.
#pragma once

#include "compiler/function/macro_assembler.h"

namespace shinku::compiler {

class ShareableConstants {
 public:
  ShareableConstants(Compilation& unit, MacroAssembler& code) : unit_(unit), code_(code) {}

  // These go around an assignment under the comment. `enter` returns the node to give to `leave`.
  Node enter(Node node);
  void leave(Node outer) { assignment_ = outer; }

  // The register to store in this target: `value`, or what is made of it.
  Reg value_for(Node target, Reg value);
  // If the node's value must be shareable already, returns the literal of the constant's name, but only once.
  std::optional<uint32_t> take_demand(Node node) {
    if (demanded_.empty()) return std::nullopt;
    auto demand = demanded_.extract(node.get());
    return demand ? std::optional(demand.mapped()) : std::nullopt;
  }

 private:
  void demand_parts(Node literal, uint32_t name);

  Compilation& unit_;
  MacroAssembler& code_;
  Node assignment_;
  std::unordered_map<const pm_node_t*, uint32_t> demanded_;
};

}  // namespace shinku::compiler
