// Where the line events of TracePoint and Coverage go, which is where CRuby has them.
//
// A statement owes an event unless the one before it started on the same line. The event goes with the next thing that
// CRuby would run, so statements that start with the same instruction share one.
#include <utility>

#include "compiler/first_line.h"
#include "compiler/function_compiler.h"

namespace shinku::compiler {

void FunctionCompiler::place_line_event(int32_t line) {
  line_debt_ = LineDebt::none;
  if (is_reachable()) add_line_event(line);
  count_line(line);
}

void FunctionCompiler::note_line(Node node, bool is_void) {
  if (unit_.is_core()) return;
  if (line_debt_ == LineDebt::left_over) line_debt_ = LineDebt::none;
  if (node.has(PM_NODE_FLAG_NEWLINE)) {
    set_line(source_.line(node));
    if (std::exchange(statement_line_, line()) != line()) line_debt_ = LineDebt::owed;
  }
  if (line_debt_ != LineDebt::owed) return;
  if (auto first = first_line(source_, node, is_void)) place_line_event(*first);
}

void FunctionCompiler::end_statements() {
  if (line_debt_ == LineDebt::owed) line_debt_ = LineDebt::left_over;
}

int32_t FunctionCompiler::look_past(Node statements) {
  if (!statements) return statement_line_;
  return std::exchange(statement_line_, source_.line(nodes_of(statements.as<pm_statements_node_t>().body).back()));
}

void FunctionCompiler::end_branch(Node jump) {
  if (std::exchange(line_debt_, LineDebt::none) != LineDebt::none && jump) place_line_event(source_.line(jump));
}

}  // namespace shinku::compiler
