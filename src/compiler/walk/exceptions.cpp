#include "compiler/walk/exceptions.h"

#include "compiler/walk/expressions.h"
#include "compiler/walk/jumps.h"
#include "compiler/walk/literals.h"
#include "compiler/walk/operands.h"
#include "compiler/walk/places.h"

namespace shinku::compiler {

void compile_cleanup(FunctionBuilder& out, const Region& region, bool is_unwinding) {
  Node clause = region.ensure_clause;
  if (!clause) {
    TemporaryScope temporaries(out.registers);
    out.primitive_of("syntax_leave_once", {region.handler_register - 1});
    return;
  }
  int32_t statement_line = out.lines.statement_line();
  if (is_unwinding) out.lines.set_statement_line(LineEvents::no_line);
  compile(out, clause.as<pm_ensure_node_t>().statements, Destination::discarded);
  out.lines.end_branch(is_unwinding ? clause : nullptr);
  if (is_unwinding) out.lines.set_statement_line(statement_line);
}

void finish_ensure(FunctionBuilder& out, Destination to, Reg result, Label done) {
  Region region = out.regions.close();
  if (out.is_reachable()) compile_cleanup(out, region, false);
  out.deliver(to, result);
  out.emit(Opcode::jump, done);

  out.regions.start_handler(region);
  compile_cleanup(out, region, true);
  out.emit(Opcode::rethrow, region.handler_register);
  out.regions.finish_error_scope();
  out.bind(done);
}

void compile_begin(FunctionBuilder& out, Node node, Destination to) {
  const auto& begin = node.as<pm_begin_node_t>();
  auto compile_protected = [&](Destination result) {
    if (begin.rescue_clause) {
      compile_rescue(out, node, result);
    } else {
      compile(out, begin.statements, result);
    }
  };
  Node cleanup = begin.ensure_clause;
  if (!cleanup || !begin.ensure_clause->statements) return compile_protected(to);

  Destination result = out.registers.joinable(to);
  out.regions.open_handler(Region::ensure, out.registers.temporary(2), cleanup);
  compile_protected(result);
  finish_ensure(out, to, result.index, out.new_label());
}

static void branch_unless_rescued(FunctionBuilder& out, Nodes classes, Reg exception, Label unmatched) {
  TemporaryScope temporaries(out.registers);
  if (classes.empty()) {
    return out.emit(Opcode::branch_truthy, out.primitive_of("syntax_rescues_standard", {exception}), false, unmatched);
  }
  Label matched = out.new_label();
  Reg result = out.registers.temporary();
  int32_t clause_line = out.line();
  for (Node each : classes) {
    bool is_splat = each.is(PM_SPLAT_NODE);
    if (is_splat) {
      push_splatted(out, each);
    } else {
      push(out, each);
    }
    out.push_copy(exception);
    out.locator.point_at(each);
    if (!is_splat) out.set_line(clause_line);
    out.emit_primitive(result, result, is_splat ? "syntax_rescues_any" : "syntax_rescues");
    bool is_last = each.get() == classes.back();
    out.emit(Opcode::branch_truthy, result, !is_last, is_last ? unmatched : matched);
  }
  out.bind(matched);
}

void compile_rescue(FunctionBuilder& out, Node node, Destination to) {
  const auto* begin = node.is(PM_BEGIN_NODE) ? &node.as<pm_begin_node_t>() : nullptr;
  Destination result = out.registers.joinable(to);
  result.is_computed = true;
  Reg exception = out.registers.temporary(2);
  Label done = out.new_label();
  Label retry = out.new_label();
  std::optional<Label> header =
      out.unit.scopes.is_restarted(node) ? std::optional(out.bind_loop_header()) : std::nullopt;

  out.regions.open_handler(Region::rescue, exception);
  Node otherwise = begin ? begin->else_clause : nullptr;
  compile(out, begin ? Node(begin->statements) : node.as<pm_rescue_modifier_node_t>().expression,
          otherwise && !result.is_discarded() ? Destination::discarded : result);
  Region region = out.regions.close();
  if (otherwise) {
    compile(out, otherwise, to);
  } else {
    out.deliver(to, result.index);
  }
  out.lines.end_branch(node);
  out.emit(Opcode::jump, done);

  out.regions.open({.kind = Region::retry, .restart_label = retry});
  out.regions.start_handler(region);
  Label handled = out.new_label();
  int32_t statement_line = out.lines.exchange_statement_line(LineEvents::no_line);
  auto compile_clause = [&](Nodes classes, Node reference, Node body) {
    TemporaryScope temporaries(out.registers);
    Label unmatched = out.new_label();
    branch_unless_rescued(out, classes, exception, unmatched);
    if (reference || body) out.locator.point_at(reference ? reference : body);
    if (!out.unit.is_core()) out.add_entry_event();
    store_place(out, prepare_place(out, reference, nullptr), exception);
    compile(out, body, result);
    out.emit(Opcode::jump, handled);
    out.bind(unmatched);
  };
  if (!begin) compile_clause({}, nullptr, node.as<pm_rescue_modifier_node_t>().rescue_expression);
  for (const auto* clause = begin ? begin->rescue_clause : nullptr; clause; clause = clause->subsequent) {
    out.locator.point_at(clause);
    compile_clause(nodes_of(clause->exceptions), clause->reference, clause->statements);
  }
  out.lines.set_statement_line(statement_line);
  out.locator.point_at(node);
  out.emit(Opcode::rethrow, exception);
  out.regions.finish_error_scope();
  out.regions.close();
  if (header) close_loop(out, retry, *header);
  out.bind(handled);
  out.emit(Opcode::restore_error, exception + 1);
  out.deliver(to, result.index);
  out.bind(done);
}

}  // namespace shinku::compiler
