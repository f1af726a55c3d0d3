// Local variables, in registers and in Envs.
#include "compiler/function_compiler.h"

namespace shinku::compiler {

Variable FunctionCompiler::variable_at(uint32_t depth, pm_constant_id_t name) {
  Scope* owner = scope_.at_depth(depth);
  return {owner, owner->find(source_.name(name))};
}

// For hidden variables, which the parser has checked to exist.
Variable FunctionCompiler::variable_named(std::string_view name) {
  Scope* owner = scope_.declaring(name);
  if (owner) return {owner, owner->find(name)};
  static const Local missing;
  unit_.fail(node_, "no anonymous parameter to pass on");
  return {&scope_, &missing};
}

std::optional<Variable> FunctionCompiler::variable_read_by(Node node) {
  if (node.is(PM_IT_LOCAL_VARIABLE_READ_NODE)) return variable_named(it_name);
  if (!node.is(PM_LOCAL_VARIABLE_READ_NODE)) return std::nullopt;
  return variable_at(node.as<pm_local_variable_read_node_t>().depth, node.as<pm_local_variable_read_node_t>().name);
}

uint32_t FunctionCompiler::env_depth_of(const Scope* owner) {
  uint32_t depth = 0;
  for (const Scope* scope = &scope_; scope != owner; scope = scope->parent) depth += scope->has(FunctionImage::has_env);
  if (depth > UINT16_MAX) unit_.fail(node_, "nesting too deep");
  return depth;
}

Reg FunctionCompiler::load_lazy_block(Variable variable, Reg to) {
  emit(variable.owner->kind == FunctionKind::method ? Opcode::load_block : Opcode::load_passed_block, to);
  return to;
}

void FunctionCompiler::load_variable(Variable variable, Reg to) {
  if (variable.local->lazy_block) {
    TemporaryScope temporaries(this);
    emit(Opcode::to_proc, to, load_lazy_block(variable, scratch_for(to)));
  } else if (variable.local->in_env) {
    emit(Opcode::get_env, to, env_depth_of(variable.owner), variable.local->index);
  } else {
    deliver(to, variable.local->index);
  }
}

void FunctionCompiler::store_variable(Variable variable, Reg from) {
  if (variable.local->in_env) {
    emit(Opcode::set_env, env_depth_of(variable.owner), variable.local->index, from);
  } else {
    deliver(variable.local->index, from);
  }
}

Reg FunctionCompiler::push_variable(Variable variable) {
  Reg pushed = temporary();
  load_variable(variable, pushed);
  return pushed;
}

// What stands before `::`, which is Object if nothing does.
Reg FunctionCompiler::constant_scope(Node parent, Node later, Destination hint) {
  if (parent) return operand(parent, later, hint);
  Reg scratch = window_for(hint);
  emit_primitive(scratch, scratch, "syntax_object_class");
  return scratch;
}

}  // namespace shinku::compiler
