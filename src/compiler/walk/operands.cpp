#include "compiler/walk/operands.h"

#include "compiler/walk/expressions.h"

namespace shinku::compiler {

Reg push(FunctionBuilder& out, Node node) {
  Reg pushed = out.registers.temporary();
  compile(out, node, pushed);
  return pushed;
}

Reg operand(FunctionBuilder& out, Node node, Node later, Destination hint) {
  std::optional<Reg> held = out.variables.register_of(node);
  if (node.is(PM_LOCAL_VARIABLE_WRITE_NODE) || node.is(PM_PARENTHESES_NODE)) {
    if (Node inner = without_parentheses(node); inner.is(PM_LOCAL_VARIABLE_WRITE_NODE)) {
      const auto& write = inner.as<pm_local_variable_write_node_t>();
      Variable variable = out.variables.at(write.depth, write.name);
      if (variable.is_register() && !out.variables.may_assign(later, variable.local->index)) {
        compile(out, node, Destination::discarded);
        return variable.local->index;
      }
    }
  }
  if (held && !out.variables.may_assign(later, *held)) {
    begin_node(out, without_parentheses(node));
    return *held;
  }
  Reg result = out.registers.scratch_for(hint);
  compile(out, node, result);
  return result;
}

Reg constant_scope(FunctionBuilder& out, Node parent, Node later, Destination hint) {
  if (parent) return operand(out, parent, later, hint);
  Reg scratch = out.registers.window_for(hint);
  out.emit_primitive(scratch, scratch, "syntax_object_class");
  return scratch;
}

// False if code that may raise, jump or read a variable can run after the destination has been written.
static bool writes_result_last(Node node) {
  while (node) {
    switch (node.type()) {
      case PM_STATEMENTS_NODE: {
        Nodes statements = nodes_of(node.as<pm_statements_node_t>().body);
        node = statements.empty() ? nullptr : statements.back();
        break;
      }
      case PM_PARENTHESES_NODE: node = node.as<pm_parentheses_node_t>().body; break;
      case PM_ELSE_NODE: node = node.as<pm_else_node_t>().statements; break;
      case PM_AND_NODE: node = node.as<pm_and_node_t>().right; break;
      case PM_OR_NODE: node = node.as<pm_or_node_t>().right; break;
      case PM_IF_NODE:
        if (!writes_result_last(node.as<pm_if_node_t>().statements)) return false;
        node = node.as<pm_if_node_t>().subsequent;
        break;
      case PM_UNLESS_NODE:
      case PM_CASE_NODE:
      case PM_CASE_MATCH_NODE:
      case PM_WHILE_NODE:
      case PM_UNTIL_NODE:
      case PM_BEGIN_NODE:
      case PM_RESCUE_MODIFIER_NODE: return false;
      default: return true;
    }
  }
  return true;
}

void compile_to_local(FunctionBuilder& out, Node node, Reg local) {
  if (writes_result_last(node)) return compile(out, node, local);
  TemporaryScope temporaries(out.registers);
  out.deliver(local, push(out, node));
}

}  // namespace shinku::compiler
