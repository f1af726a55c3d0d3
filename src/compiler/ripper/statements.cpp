// Lists of statements, and the keywords that hold them.
#include "compiler/ripper/grammar.h"

namespace shinku::ripper {

Ref Grammar::program(const pm_program_node_t& node) {
  Ref list = statements(node.statements);
  if (!finish()) list = emit(Event::stmts_add, {emit(Event::stmts_new), Ref::nil});
  return emit(Event::program, {list});
}

Ref Grammar::closed(Event event, std::initializer_list<Ref> arguments, pm_location_t end) {
  take(end);
  return emit(event, arguments);
}

// A list that is empty, or starts with a terminator, starts with a void statement.
Ref Grammar::statements(Node node) {
  Nodes nodes = node.is(PM_STATEMENTS_NODE) ? nodes_of(node.as<pm_statements_node_t>().body) : Nodes();
  std::optional<Ref> list;
  if (!node.is(PM_STATEMENTS_NODE) && node) return expression(node);
  if (nodes.empty() || at_terminator())
    list = emit(Event::stmts_add, {reduce(Event::stmts_new), emit(Event::void_stmt)});
  for (Node statement : nodes) {
    Ref added = expression(statement);
    if (!statement.is(PM_PRE_EXECUTION_NODE)) peek();
    list = emit(Event::stmts_add, {list ? *list : emit(Event::stmts_new), added});
  }
  skip_terminators();
  peek();
  return *list;
}

Ref Grammar::body(Node node) {
  if (!node.is(PM_BEGIN_NODE)) return emit(Event::bodystmt, {statements(node), Ref::nil, Ref::nil, Ref::nil});
  const auto& begin = node.as<pm_begin_node_t>();
  Ref main = statements(begin.statements);
  Ref rescue = rescue_clause(begin.rescue_clause);
  Ref otherwise = Ref::nil;
  Ref ensure = Ref::nil;
  if (begin.else_clause) {
    take(begin.else_clause->else_keyword_loc);
    otherwise = statements(begin.else_clause->statements);
  }
  if (begin.ensure_clause) {
    take(begin.ensure_clause->ensure_keyword_loc);
    ensure = emit(Event::ensure, {statements(begin.ensure_clause->statements)});
  }
  return emit(Event::bodystmt, {main, rescue, otherwise, ensure});
}

void Grammar::skip_then() {
  if (at_terminator()) shift();
  accept(PM_TOKEN_KEYWORD_THEN);
}

Ref Grammar::rescue_clause(const pm_rescue_node_t* node) {
  if (!enter(node)) return Ref::nil;
  shift();
  Nodes classes = nodes_of(node->exceptions);
  Ref list = Ref::nil;
  if (classes.size() == 1 && !Node(classes[0]).is(PM_SPLAT_NODE))
    list = array({{expression(classes[0])}});
  else if (!classes.empty())
    list = values(classes);
  Ref variable = target(node->reference);
  skip_then();
  return emit(Event::rescue, {list, variable, statements(node->statements), rescue_clause(node->subsequent)});
}

// An `else` or `elsif`.
Ref Grammar::tail(Node node) {
  if (!enter(node)) return Ref::nil;
  if (node.is(PM_ELSE_NODE)) {
    shift();
    return emit(Event::else_, {statements(node.as<pm_else_node_t>().statements)});
  }
  if (!node.is(PM_IF_NODE)) return Ref::nil;
  const auto& elsif = node.as<pm_if_node_t>();
  return branch(Event::elsif, elsif.predicate, elsif.statements, elsif.subsequent, {});
}

Ref Grammar::branch(Event event, Node condition, Node taken, Node rest, pm_location_t end) {
  Ref test = expression(condition);
  skip_then();
  return closed(event, {test, statements(taken), tail(rest)}, end);
}

static Node only_statement(Node node) {
  if (!node.is(PM_STATEMENTS_NODE)) return node;
  Nodes nodes = nodes_of(node.as<pm_statements_node_t>().body);
  return nodes.empty() ? nullptr : nodes[0];
}

Ref Grammar::modifier(Event event, Node statements, Node condition) {
  Ref statement = expression(only_statement(statements));
  return reduce(event, {expression(condition), statement});
}

Ref Grammar::guarded_pattern(Node node) {
  auto guard = [&](Event event, const auto& parts) {
    Ref guarded = pattern(only_statement(parts.statements));
    return reduce(event, {expression(parts.predicate), guarded});
  };
  if (node.is(PM_IF_NODE)) return guard(Event::if_mod, node.as<pm_if_node_t>());
  if (node.is(PM_UNLESS_NODE)) return guard(Event::unless_mod, node.as<pm_unless_node_t>());
  return pattern(node);
}

Ref Grammar::conditional(const pm_if_node_t& node) {
  if (node.if_keyword_loc.start == next().start)
    return branch(Event::if_, node.predicate, node.statements, node.subsequent, node.end_keyword_loc);
  if (node.if_keyword_loc.start) return modifier(Event::if_mod, node.statements, node.predicate);
  Node otherwise =
      Node(node.subsequent).is(PM_ELSE_NODE) ? Node(node.subsequent).as<pm_else_node_t>().statements : nullptr;
  return reduce(Event::ifop, {expression(node.predicate), operand(only_statement(node.statements)),
                              operand(only_statement(otherwise))});
}

// Each clause holds the rest, so their events come last to first.
Ref Grammar::case_of(Node subject, Nodes clauses, Node otherwise, pm_location_t end) {
  struct Clause {
    Event event;
    Ref test;
    Ref statements;
  };
  Ref value = expression(subject);
  std::vector<Clause> read;
  for (Node clause : clauses) {
    if (!enter(clause)) break;
    shift();
    if (clause.is(PM_WHEN_NODE)) {
      const auto& when = clause.as<pm_when_node_t>();
      Ref test = argument_list(nodes_of(when.conditions), nullptr, false);
      skip_then();
      read.push_back({Event::when, test, statements(when.statements)});
    } else if (clause.is(PM_IN_NODE)) {
      const auto& in = clause.as<pm_in_node_t>();
      set_state(PM_LEX_STATE_BEG | PM_LEX_STATE_LABEL);
      Ref test = guarded_pattern(in.pattern);
      skip_then();
      read.push_back({Event::in, test, statements(in.statements)});
    }
  }
  Ref rest = tail(otherwise);
  for (auto clause = read.rbegin(); clause != read.rend(); ++clause)
    rest = emit(clause->event, {clause->test, clause->statements, rest});
  return closed(Event::case_, {value, rest}, end);
}

}  // namespace shinku::ripper
