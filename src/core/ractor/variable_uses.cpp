#include "core/ractor/variable_uses.h"

#include <optional>

#include "bytecode/instructions.h"
#include "runtime/objects/cell_map.h"
#include "runtime/parallel/runtime_lock.h"

namespace shinku {
namespace {

std::optional<EnvAccess> env_access_at(const Code* pc) {
  bool writes = opcode_at(pc) == Opcode::set_env;
  if (!writes && opcode_at(pc) != Opcode::get_env) return std::nullopt;
  const Code* at = pc + (writes ? 1 : OperandList<void(Dst)>::length);
  uint32_t depth = read_operand<Small>(at).value;
  return EnvAccess{depth, read_operand<Small>(at).value, writes};
}

// env_count is how many Envs lie between the function and the outside.
void scan(const UnitImage* unit, const FunctionImage& function, uint32_t env_count, VariableUses& uses) {
  env_count += function.has(FunctionImage::has_env) ? 1 : 0;
  for (const Code* pc = function.code.begin(); pc < function.code.end(); pc += info_at(pc).length) {
    if (auto access = env_access_at(pc)) {
      if (access->depth >= env_count) uses.outer.push_back({access->depth - env_count, access->slot, access->writes});
      if (access->writes && access->depth + 1 == env_count) uses.own_stores.push_back(access->slot);
    }
    CallFlags flags = find_operand<CallFlags>(pc).value_or(CallFlags{0});
    uses.loads_block |= opcode_at(pc) == Opcode::load_block;
    uses.calls_super |= flags.has(CallFlags::super_call);
    uses.yields |= opcode_at(pc) == Opcode::yield || flags.has(CallFlags::yield_call);
    if (opcode_at(pc) == Opcode::make_block)
      scan(unit, unit->functions[find_operand<Child>(pc)->index], env_count, uses);
  }
}

CellMap<VariableUses*>* by_function;

}  // namespace

const VariableUses& variable_uses_of(Function* function) {
  RuntimeLock lock;
  if (!by_function) {
    by_function = new CellMap<VariableUses*>;
    heap::add_weak_sweeper(
        [](heap::Collection kind) { by_function->sweep(kind, [](VariableUses* uses) { delete uses; }); });
  }
  if (VariableUses** known = by_function->find(function)) return **known;
  auto* uses = new VariableUses;
  scan(function->unit->image, *function->image, 0, *uses);
  return *by_function->add(function, uses);
}

}  // namespace shinku
