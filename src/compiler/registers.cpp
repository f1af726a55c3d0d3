// Temporaries, destinations and operands.
#include <algorithm>

#include "compiler/function_compiler.h"

namespace shinku::compiler {

Reg FunctionCompiler::temporary(uint32_t count) {
  top_ += count;
  register_count_ = std::max(register_count_, top_);
  return top_ - count;
}

// A register that may be overwritten before the result is ready.
Reg FunctionCompiler::scratch_for(Destination to) {
  return to.kind == Destination::in_register && is_temporary(to.index) ? to.index : temporary();
}

// The same, as the topmost temporary, so that more can follow it.
Reg FunctionCompiler::window_for(Destination to) { return to.index + 1 == top_ ? scratch_for(to) : temporary(); }

// For the instruction that makes the result.
Reg FunctionCompiler::register_for(Destination to) {
  return to.kind == Destination::in_register ? to.index : temporary();
}

// A destination after which control goes on.
Destination FunctionCompiler::joinable(Destination to) { return to.kind == Destination::returned ? temporary() : to; }

void FunctionCompiler::deliver(Destination to, Reg from) {
  if (to.kind == Destination::in_register && to.index != from) emit(Opcode::move, to.index, from);
  if (to.kind != Destination::returned) return;
  // A function that runs off its end returns from its last line.
  int32_t current_line = line();
  if (!unit_.is_core()) set_line(function_.image.end.line);
  emit(Opcode::leave, from);
  set_line(current_line);
}

void FunctionCompiler::deliver_immediate(Destination to, int32_t bits) {
  if (to.is_discarded()) return;
  TemporaryScope temporaries(this);
  Reg result = register_for(to);
  emit(Opcode::load_immediate, result, bits);
  deliver(to, result);
}

void FunctionCompiler::deliver_literal(Destination to, uint32_t literal) {
  if (to.is_discarded()) return;
  TemporaryScope temporaries(this);
  Reg result = register_for(to);
  emit(Opcode::load_literal, result, literal);
  deliver(to, result);
}

Reg FunctionCompiler::push(Node node) {
  Reg pushed = temporary();
  compile(node, pushed);
  return pushed;
}

Reg FunctionCompiler::push_copy(Reg from) {
  emit(Opcode::move, top_, from);
  return temporary();
}

Reg FunctionCompiler::push_immediate(int32_t bits) {
  emit(Opcode::load_immediate, top_, bits);
  return temporary();
}

Reg FunctionCompiler::push_literal(uint32_t literal) {
  emit(Opcode::load_literal, top_, literal);
  return temporary();
}

Reg FunctionCompiler::push_context() {
  emit(Opcode::load_context, top_);
  return temporary();
}

// The register that holds this expression already, if any.
std::optional<Reg> FunctionCompiler::register_of(Node node) {
  node = without_parentheses(node);
  if (node.is(PM_SELF_NODE)) return self_register;
  auto variable = variable_read_by(node);
  return variable && variable->is_register() ? std::optional(variable->local->index) : std::nullopt;
}

// A register that holds the node's value, and still will once `later` has run.
Reg FunctionCompiler::operand(Node node, Node later, Destination hint) {
  std::optional<Reg> held = register_of(node);
  if (node.is(PM_LOCAL_VARIABLE_WRITE_NODE) || node.is(PM_PARENTHESES_NODE)) {
    if (Node inner = without_parentheses(node); inner.is(PM_LOCAL_VARIABLE_WRITE_NODE)) {
      const auto& write = inner.as<pm_local_variable_write_node_t>();
      Variable variable = variable_at(write.depth, write.name);
      if (variable.is_register() && !may_assign(later, variable.local->index)) {
        compile(node, Destination::discarded);
        return variable.local->index;
      }
    }
  }
  if (held && !may_assign(later, *held)) {
    begin_node(without_parentheses(node));
    return *held;
  }
  Reg result = scratch_for(hint);
  compile(node, result);
  return result;
}

bool FunctionCompiler::may_assign(Node node, Reg local) {
  if (!node || local == self_register) return false;
  bool found = false;
  auto check = [&](pm_constant_id_t name) {
    const Local* assigned = scope_.find(source_.name(name));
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

// Its arguments are the temporaries above scratch, which it frees.
void FunctionCompiler::emit_primitive(Destination to, Reg scratch, std::string_view name) {
  Reg result = to.kind == Destination::in_register ? to.index : scratch;
  emit(Opcode::primitive, result, scratch + 1, top_ - scratch - 1, name_index(name));
  top_ = scratch + 1;
  deliver(to, result);
}

// The result is in a new temporary.
Reg FunctionCompiler::primitive_of(std::string_view name, std::initializer_list<Reg> arguments) {
  Reg scratch = temporary();
  for (Reg argument : arguments) push_copy(argument);
  emit_primitive(scratch, scratch, name);
  return scratch;
}

void FunctionCompiler::locate(Node node) {
  set_line(source_.line(node));
  note_origin({node, true});
}

void FunctionCompiler::locate_part(Node part) {
  Node whole = innermost_node_;
  if (whole.is(PM_CALL_NODE)) {
    locate_call(whole);
  } else {
    locate(whole.is(PM_ARRAY_NODE) || whole.is(PM_HASH_NODE) ? whole : part);
  }
  note_origin({part, true});
}

void FunctionCompiler::note_origin(Origin origin) {
  const std::optional<SpotRequest>& request = unit_.options.spot;
  if (!request || request->function_index != scope_.function_index) return;
  if (request->pc == no_index ? origin.node.get() == node_.get() : pc() <= request->pc) unit_.spot = origin;
}

// False if the node cannot be compiled.
bool FunctionCompiler::begin_node(Node node, bool is_void) {
  if (is_out_of_stack(unit_.options)) unit_.fail(node, "nesting too deep");
  if (unit_.error) return false;
  note_line(node, is_void);
  return true;
}

}  // namespace shinku::compiler
