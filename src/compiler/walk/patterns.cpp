#include "compiler/walk/patterns.h"

#include "compiler/walk/expressions.h"
#include "compiler/walk/matcher.h"
#include "compiler/walk/operands.h"

namespace shinku::compiler {

void compile_case_match(FunctionBuilder& out, Node node, Destination to) {
  const auto& selection = node.as<pm_case_match_node_t>();
  Nodes clauses = nodes_of(selection.conditions);
  Reg subject = push(out, selection.predicate);
  Matcher matcher(out);
  if (clauses.size() == 1 && !selection.else_clause) matcher.explain_failures();
  matcher.share_deconstruction();
  Label done = out.new_label();
  for (Node clause : clauses) {
    Label failed = out.new_label();
    int32_t statement_line = out.lines.look_past(clause.as<pm_in_node_t>().statements);
    matcher.match(clause.as<pm_in_node_t>().pattern, subject, failed);
    out.lines.set_statement_line(statement_line);
    out.coverage.count_branch(out, node, "in", clause);
    compile(out, clause.as<pm_in_node_t>().statements, to);
    out.lines.end_branch(clause.get() == clauses.back() ? nullptr : clause);
    out.emit(Opcode::jump, done);
    out.bind(failed);
  }
  out.coverage.count_branch(out, node, "else", selection.else_clause);
  if (!selection.else_clause) {
    out.locator.point_at(node);
    matcher.raise_mismatch(subject);
  }
  compile(out, selection.else_clause, to);
  out.lines.end_branch(node);
  out.bind(done);
}

void compile_required_match(FunctionBuilder& out, Node node, Destination to) {
  const auto& required = node.as<pm_match_required_node_t>();
  Reg subject = operand(out, required.value, required.pattern);
  Matcher matcher(out);
  matcher.explain_failures();
  Label failed = out.new_label();
  Label done = out.new_label();
  matcher.match(required.pattern, subject, failed);
  out.emit(Opcode::jump, done);
  out.bind(failed);
  out.locator.point_at(node);
  matcher.raise_mismatch(subject);
  out.bind(done);
  out.deliver_immediate(to, immediate::nil_bits);
}

void branch_on_match(FunctionBuilder& out, Node node, Label if_false) {
  const auto& predicate = node.as<pm_match_predicate_node_t>();
  Matcher(out).match(predicate.pattern, operand(out, predicate.value, predicate.pattern), if_false);
}

}  // namespace shinku::compiler
