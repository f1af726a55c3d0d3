#include "compiler/function/variables.h"

#include "compiler/compilation.h"

namespace shinku::compiler {

std::optional<Reg> Variables::register_of(Node node) {
  node = without_parentheses(node);
  if (node.is(PM_SELF_NODE)) return self_register;
  auto variable = read_by(node);
  return variable && variable->is_register() ? std::optional(variable->local->index) : std::nullopt;
}

bool Variables::may_assign(Node node, Reg local) {
  if (!node || local == self_register) return false;
  bool found = false;
  auto check = [&](pm_constant_id_t name) {
    const Local* assigned = scope_.find(unit_.source.name(name));
    found |= assigned && !assigned->in_env && assigned->index == local;
  };
  auto visit = [&](Node each) {
    switch (each.type()) {
      case PM_LOCAL_VARIABLE_WRITE_NODE: check(each.as<pm_local_variable_write_node_t>().name); break;
      case PM_LOCAL_VARIABLE_TARGET_NODE: check(each.as<pm_local_variable_target_node_t>().name); break;
      case PM_LOCAL_VARIABLE_AND_WRITE_NODE: check(each.as<pm_local_variable_and_write_node_t>().name); break;
      case PM_LOCAL_VARIABLE_OR_WRITE_NODE: check(each.as<pm_local_variable_or_write_node_t>().name); break;
      case PM_LOCAL_VARIABLE_OPERATOR_WRITE_NODE: check(each.as<pm_local_variable_operator_write_node_t>().name); break;
      default: break;
    }
    return !found;
  };
  if (visit(node)) visit_descendants(node, visit);
  return found;
}

Variable Variables::at(uint32_t depth, pm_constant_id_t name) {
  Scope* owner = scope_.at_depth(depth);
  return {owner, owner->find(unit_.source.name(name))};
}

Variable Variables::named(std::string_view name) {
  Scope* owner = scope_.declaring(name);
  if (owner) return {owner, owner->find(name)};
  static const Local missing;
  unit_.fail(node_, "no anonymous parameter to pass on");
  return {&scope_, &missing};
}

std::optional<Variable> Variables::read_by(Node node) {
  if (node.is(PM_IT_LOCAL_VARIABLE_READ_NODE)) return named(it_name);
  if (!node.is(PM_LOCAL_VARIABLE_READ_NODE)) return std::nullopt;
  return at(node.as<pm_local_variable_read_node_t>().depth, node.as<pm_local_variable_read_node_t>().name);
}

uint32_t Variables::env_depth_of(const Scope* owner) {
  uint32_t depth = 0;
  for (const Scope* scope = &scope_; scope != owner; scope = scope->parent) depth += scope->has(FunctionImage::has_env);
  if (depth > UINT16_MAX) unit_.fail(node_, "nesting too deep");
  return depth;
}

Reg Variables::load_lazy_block(Variable variable, Reg to) {
  code_.emit(variable.owner->kind == FunctionKind::method ? Opcode::load_block : Opcode::load_passed_block, to);
  return to;
}

void Variables::load(Variable variable, Reg to) {
  if (variable.local->lazy_block) {
    TemporaryScope temporaries(code_.registers);
    code_.emit(Opcode::to_proc, to, load_lazy_block(variable, code_.registers.scratch_for(to)));
  } else if (variable.local->in_env) {
    code_.emit(Opcode::get_env, to, env_depth_of(variable.owner), variable.local->index);
  } else {
    code_.deliver(to, variable.local->index);
  }
}

void Variables::store(Variable variable, Reg from) {
  if (variable.local->in_env) {
    code_.emit(Opcode::set_env, env_depth_of(variable.owner), variable.local->index, from);
  } else {
    code_.deliver(variable.local->index, from);
  }
}

Reg Variables::push(Variable variable) {
  Reg pushed = code_.registers.temporary();
  load(variable, pushed);
  return pushed;
}

}  // namespace shinku::compiler
