#include "compiler/function/line_events.h"

#include <utility>

#include "compiler/compilation.h"
#include "compiler/first_line.h"

namespace shinku::compiler {

void LineEvents::place(int32_t line) {
  state_.debt = Debt::none;
  if (code_.is_reachable()) code_.add_line_event(line);
  unit_.coverage.count_line(code_, line);
}

void LineEvents::begin_node(Node node, bool is_void) {
  if (unit_.is_core()) return;
  if (state_.debt == Debt::left_over) state_.debt = Debt::none;
  if (node.has(PM_NODE_FLAG_NEWLINE)) {
    code_.set_line(unit_.source.line(node));
    if (std::exchange(state_.statement_line, code_.line()) != code_.line()) state_.debt = Debt::owed;
  }
  if (state_.debt != Debt::owed) return;
  if (auto first = first_line(unit_.source, node, is_void)) place(*first);
}

void LineEvents::end_statements() {
  if (state_.debt == Debt::owed) state_.debt = Debt::left_over;
}

int32_t LineEvents::look_past(Node statements) {
  if (!statements) return state_.statement_line;
  return std::exchange(state_.statement_line,
                       unit_.source.line(nodes_of(statements.as<pm_statements_node_t>().body).back()));
}

void LineEvents::end_branch(Node jump) {
  if (std::exchange(state_.debt, Debt::none) != Debt::none && jump) place(unit_.source.line(jump));
}

}  // namespace shinku::compiler
