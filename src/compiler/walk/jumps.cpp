#include "compiler/walk/jumps.h"

#include <utility>

#include "compiler/walk/conditions.h"
#include "compiler/walk/exceptions.h"
#include "compiler/walk/expressions.h"
#include "compiler/walk/literals.h"
#include "compiler/walk/operands.h"

namespace shinku::compiler {

void close_loop(FunctionBuilder& out, Label restart, Label header) {
  out.bind(restart);
  out.emit(Opcode::loop, header);
}

void compile_loop(FunctionBuilder& out, Node node, Node predicate, bool sense, Node body, Destination to) {
  Destination result = out.registers.joinable(to);
  Label next = out.new_label();
  Label done = out.new_label();
  Label redo = out.new_label();
  Label finished = out.new_label();
  bool tests_last = node.has(PM_LOOP_FLAGS_BEGIN_MODIFIER);
  out.regions.open({Region::loop, next, done, redo, result});
  if (out.scope.has(FunctionImage::walks_objects)) {
    for (Reg stale = out.registers.top(); stale < out.registers.count(); stale++)
      out.deliver_immediate(stale, immediate::nil_bits);
    if (result.kind == Destination::in_register && out.registers.is_temporary(result.index))
      out.deliver_immediate(result, immediate::nil_bits);
  }
  Label header = out.bind_loop_header();
  if (!tests_last) {
    int32_t statement_line = out.lines.look_past(body);
    branch(out, predicate, !sense, finished);
    out.lines.set_statement_line(statement_line);
  }
  out.coverage.count_branch(out, node, "body", body);
  if (out.unit.scopes.is_restarted(node)) {
    Label body_start = out.bind_loop_header();
    compile(out, body, Destination::discarded);
    out.emit(Opcode::jump, next);
    close_loop(out, redo, body_start);
  } else {
    compile(out, body, Destination::discarded);
  }
  out.lines.end_branch(nullptr);
  out.bind(next);
  // The labels are behind by now, so a jump in a trailing condition needs others.
  Label again = out.new_label();
  out.regions.redirect_loop(again);
  if (tests_last) branch(out, predicate, !sense, finished);
  out.locator.point_at(node);
  close_loop(out, again, header);
  out.regions.close();
  out.bind(finished);
  out.deliver_immediate(result, immediate::nil_bits);
  out.bind(done);
  out.deliver(to, result.index);
}

std::optional<Label> plain_jump_target(FunctionBuilder& out, Node statements) {
  Nodes body = nodes_of(statements.as<pm_statements_node_t>().body);
  const Region* loop = out.regions.current_loop();
  if (body.size() != 1 || !loop) return std::nullopt;
  Node jump = body[0];
  if (jump.is(PM_NEXT_NODE) && !jump.as<pm_next_node_t>().arguments) return loop->next_label;
  if (jump.is(PM_BREAK_NODE) && !jump.as<pm_break_node_t>().arguments && loop->result.is_discarded()) {
    return loop->break_label;
  }
  return std::nullopt;
}

static bool is_single_value(Nodes arguments) { return arguments.size() == 1 && !Node(arguments[0]).is(PM_SPLAT_NODE); }

static void compile_jump_value(FunctionBuilder& out, Nodes arguments, Destination to) {
  if (arguments.empty() || is_single_value(arguments))
    return compile(out, arguments.empty() ? nullptr : arguments[0], to);
  compile_array(out, arguments, out.registers.register_for(to));
}

// A register that no ensure clause can change.
static Reg jump_value(FunctionBuilder& out, Nodes arguments) {
  if (is_single_value(arguments) && !out.regions.innermost(Region::ensure)) return operand(out, arguments[0]);
  Reg value = out.registers.temporary();
  compile_jump_value(out, arguments, value);
  return value;
}

// Cleans up the regions from this depth inwards, and then emits the instruction that leaves them.
static void exit_regions(FunctionBuilder& out, size_t depth, Opcode opcode, uint32_t argument) {
  int32_t exit_line = out.line();
  std::vector<Region> exited;
  bool leaves_handler = false;
  while (out.regions.depth() > depth) {
    exited.push_back(out.regions.close());
    Region::Kind kind = exited.back().kind;
    if (kind == Region::restore_error) out.emit(Opcode::restore_error, exited.back().handler_register);
    if (kind == Region::ensure && out.is_reachable()) compile_cleanup(out, exited.back(), leaves_handler);
    leaves_handler |= kind == Region::restore_error;
  }
  out.set_line(exit_line);
  out.emit(opcode, argument);
  for (; !exited.empty(); exited.pop_back()) out.regions.open(std::move(exited.back()));
}

void compile_break(FunctionBuilder& out, Node node) {
  Nodes arguments = nodes_of(node.as<pm_break_node_t>().arguments);
  if (auto loop = out.regions.innermost(Region::loop)) {
    Destination result = out.regions.at(*loop).result;
    compile_jump_value(out, arguments, result);
    return exit_regions(out, *loop + 1, Opcode::jump, static_cast<uint32_t>(out.regions.at(*loop).break_label));
  }
  if (out.scope.kind != FunctionKind::block) return out.unit.fail(node, "Can't escape from eval with break");
  Reg value = jump_value(out, arguments);
  out.locator.point_at(node);
  if (out.scope.is_lambda) {
    exit_regions(out, 0, Opcode::leave, value);
  } else {
    out.emit(Opcode::break_block, value);
  }
}

void compile_next(FunctionBuilder& out, Node node) {
  Nodes arguments = nodes_of(node.as<pm_next_node_t>().arguments);
  if (auto loop = out.regions.innermost(Region::loop)) {
    compile_jump_value(out, arguments, Destination::discarded);
    return exit_regions(out, *loop + 1, Opcode::jump, static_cast<uint32_t>(out.regions.at(*loop).next_label));
  }
  if (out.scope.kind != FunctionKind::block) return out.unit.fail(node, "Can't escape from eval with next");
  Reg value = jump_value(out, arguments);
  out.set_line(out.draft.image.end.line);
  exit_regions(out, 0, Opcode::leave, value);
}

void compile_restart(FunctionBuilder& out, Node node, Region::Kind kind) {
  if (auto region = out.regions.innermost(kind)) {
    exit_regions(out, *region + 1, Opcode::jump, static_cast<uint32_t>(out.regions.at(*region).restart_label));
  } else if (kind == Region::loop && out.scope.kind == FunctionKind::block && out.regions.block_redo()) {
    exit_regions(out, 0, Opcode::jump, static_cast<uint32_t>(*out.regions.block_redo()));
  } else {
    out.unit.fail(node, kind == Region::loop ? "Can't escape from eval with redo" : "Invalid retry");
  }
}

void compile_return(FunctionBuilder& out, Node node) {
  Nodes arguments = nodes_of(node.as<pm_return_node_t>().arguments);
  if (out.scope.kind == FunctionKind::top && !arguments.empty()) {
    out.unit.warnings.push_back({"argument of top-level return is ignored", out.source.line(node), false});
  }
  Reg value = jump_value(out, arguments);
  out.locator.point_at(node);
  emit_return(out, value);
}

void emit_return(FunctionBuilder& out, Reg value) {
  if (out.scope.kind == FunctionKind::eval || (out.scope.kind == FunctionKind::block && !out.scope.is_lambda)) {
    return out.emit(Opcode::return_from_block, value);
  }
  if (out.scope.returns) {
    value = out.push_copy(value);
    out.push_immediate(immediate::nil_bits);
    out.emit(Opcode::new_array, value, value, 2);
  }
  exit_regions(out, 0, Opcode::leave, value);
}

}  // namespace shinku::compiler
