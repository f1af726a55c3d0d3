#include "compiler/walk/conditions.h"

#include <utility>

#include "compiler/first_line.h"
#include "compiler/walk/calls.h"
#include "compiler/walk/defined.h"
#include "compiler/walk/expressions.h"
#include "compiler/walk/jumps.h"
#include "compiler/walk/literals.h"
#include "compiler/walk/operands.h"
#include "compiler/walk/patterns.h"

namespace shinku::compiler {

// With fewer keys the plain tests are as fast as a table.
constexpr size_t fewest_switch_keys = 2;

// decisive is the truth of the left side that makes the right one needless.
static void branch_on_logical(FunctionBuilder& out, Node left, Node right, bool decisive, bool sense, Label target) {
  Label decided = out.new_label();
  branch(out, left, decisive, decisive == sense ? target : decided);
  branch(out, right, sense, target);
  out.bind(decided);
}

static bool branch_on_call(FunctionBuilder& out, Node node, bool sense, Label target) {
  if (out.unit.is_core() && branch_on_core_call(out, node, sense, target)) return true;
  const OperatorOpcodes* opcodes = operator_of(out, node);
  if (!opcodes || !opcodes->branch) return false;
  Node right = nodes_of(node.as<pm_call_node_t>().arguments)[0];
  Reg left = operand(out, node.as<pm_call_node_t>().receiver, right);
  auto integer = small_integer_of(right);
  uint32_t second = integer ? *integer : operand(out, right);
  out.locator.point_at_call(node);
  out.emit(integer ? *opcodes->branch_int : *opcodes->branch, left, second, sense, target);
  return true;
}

// A literal Integer is compared with the number of the last line read.
static void branch_on_flip_flop_end(FunctionBuilder& out, Node node, Label if_false) {
  if (!node) return out.emit(Opcode::jump, if_false);
  if (!node.is(PM_INTEGER_NODE)) return branch(out, node, false, if_false);
  TemporaryScope temporaries(out.registers);
  Reg number = push(out, node);
  out.emit(Opcode::get_global, out.registers.temporary(), out.literals.name("$."));
  out.emit(Opcode::branch_equal, number, number + 1, false, if_false);
}

static void branch_on_flip_flop(FunctionBuilder& out, Node node, Label if_false) {
  const auto& flip_flop = node.as<pm_flip_flop_node_t>();
  Scope* home = out.scope.home();
  Variable state{home, home->find(out.unit.scopes.flip_flop_name(node))};
  Label active = out.new_label();
  Label done = out.new_label();
  auto toggle = [&] {
    out.variables.store(state, out.primitive_of("syntax_toggle_flip_flop", {out.variables.push(state)}));
  };
  out.emit(Opcode::branch_truthy, out.primitive_of("syntax_flip_flop_on?", {out.variables.push(state)}), true, active);
  branch_on_flip_flop_end(out, flip_flop.left, if_false);
  toggle();
  if (node.has(PM_RANGE_FLAGS_EXCLUDE_END)) out.emit(Opcode::jump, done);
  out.bind(active);
  branch_on_flip_flop_end(out, flip_flop.right, done);
  toggle();
  out.bind(done);
}

void branch(FunctionBuilder& out, Node node, bool sense, Label target) {
  bool is_constant = is_constant_condition(node);
  node = without_parentheses(node);
  if (!begin_node(out, node, is_constant)) return;
  TemporaryScope temporaries(out.registers);
  // For the tests that can only jump on failure.
  auto by_failure = [&](auto test) {
    if (!sense) return test(target);
    Label failed = out.new_label();
    test(failed);
    out.emit(Opcode::jump, target);
    out.bind(failed);
  };
  switch (node.type()) {
    case PM_NIL_NODE:
    case PM_FALSE_NODE:
      if (!sense) out.emit(Opcode::jump, target);
      return;
    case PM_TRUE_NODE:
    case PM_INTEGER_NODE:
    case PM_SYMBOL_NODE:
      if (sense) out.emit(Opcode::jump, target);
      return;
    case PM_AND_NODE:
      return branch_on_logical(out, node.as<pm_and_node_t>().left, node.as<pm_and_node_t>().right, false, sense,
                               target);
    case PM_OR_NODE:
      return branch_on_logical(out, node.as<pm_or_node_t>().left, node.as<pm_or_node_t>().right, true, sense, target);
    case PM_FLIP_FLOP_NODE: return by_failure([&](Label failed) { branch_on_flip_flop(out, node, failed); });
    case PM_MATCH_PREDICATE_NODE: return by_failure([&](Label failed) { branch_on_match(out, node, failed); });
    case PM_DEFINED_NODE: {
      Node expression = node.as<pm_defined_node_t>().value;
      if (without_parentheses(expression).is(PM_YIELD_NODE)) return branch_on_block(out, sense, target);
      return by_failure([&](Label failed) { branch_on_defined(out, expression, failed); });
    }
    case PM_CALL_NODE:
      if (branch_on_call(out, node, sense, target)) return;
      break;
    default: break;
  }
  auto variable = out.variables.read_by(node);
  Reg value = variable && variable->local->lazy_block
                  ? out.variables.load_lazy_block(*variable, out.registers.temporary())
                  : operand(out, node);
  out.emit(Opcode::branch_truthy, value, sense, target);
}

void branch_on_block(FunctionBuilder& out, bool sense, Label target) {
  TemporaryScope temporaries(out.registers);
  Reg block = out.registers.temporary();
  out.emit(Opcode::load_block, block);
  out.emit(Opcode::branch_truthy, block, sense, target);
}

void compile_boolean(FunctionBuilder& out, Node node, Destination to) {
  Label if_false = out.new_label();
  Label done = out.new_label();
  branch(out, node, false, if_false);
  out.deliver_immediate(to, immediate::true_bits);
  out.emit(Opcode::jump, done);
  out.bind(if_false);
  out.deliver_immediate(to, immediate::false_bits);
  out.bind(done);
}

void compile_logical(FunctionBuilder& out, Node left, Node right, bool decisive, Destination to) {
  Label done = out.new_label();
  if (to.is_discarded()) {
    branch(out, left, decisive, done);
  } else {
    TemporaryScope temporaries(out.registers);
    Reg value = operand(out, left, nullptr, to);
    if (to.kind == Destination::in_register && to.index == value) {
      out.emit(Opcode::branch_truthy, value, decisive, done);
    } else {
      Label undecided = out.new_label();
      out.emit(Opcode::branch_truthy, value, !decisive, undecided);
      out.deliver(to, value);
      out.emit(Opcode::jump, done);
      out.bind(undecided);
    }
  }
  compile(out, right, to);
  out.bind(done);
}

static void compile_arm(FunctionBuilder& out, Node statements, bool is_dead, Destination to) {
  if (!is_dead) return compile(out, statements, to);
  LineEvents::State lines = out.lines.state();
  out.coverage.enter_dead_code();
  compile(out, statements, to);
  out.coverage.leave_dead_code();
  out.lines.restore(lines);
}

void compile_conditional(FunctionBuilder& out, Node node, Node predicate, bool sense, Node consequent, Node alternative,
                         Destination to) {
  bool is_counted = out.unit.options.coverage.any();
  if (!alternative && !is_counted && consequent && out.source.line(consequent) == out.source.line(predicate)) {
    if (auto target = plain_jump_target(out, consequent)) {
      branch(out, predicate, sense, *target);
      return out.deliver_immediate(to, immediate::nil_bits);
    }
  }
  Label otherwise = out.new_label();
  Label done = out.new_label();
  bool is_live = out.is_reachable();
  branch(out, predicate, !sense, otherwise);
  bool skips_consequent = is_live && !out.is_reachable();
  bool skips_alternative = is_live && !out.is_used(otherwise);
  bool forks = !skips_consequent && !skips_alternative;
  // In CRuby the arm for a true predicate comes first, and jumps over the other.
  Node falsy = sense ? alternative : consequent;
  Node jump = forks && (!is_inert(falsy) || out.unit.options.coverage.branches) ? node : nullptr;
  if (forks) out.coverage.count_branch(out, node, "then", consequent);
  compile_arm(out, consequent, skips_consequent, to);
  if (forks) out.lines.end_branch(sense ? jump : nullptr);
  if (alternative || is_counted || !to.is_discarded()) out.emit(Opcode::jump, done);
  out.bind(otherwise);
  if (forks) out.coverage.count_branch(out, node, "else", alternative);
  compile_arm(out, alternative, skips_alternative, to);
  if (forks) out.lines.end_branch(sense ? nullptr : jump);
  out.bind(done);
}

static void emit_switch(FunctionBuilder& out, Nodes clauses, Reg subject, const std::vector<Label>& bodies,
                        Label otherwise) {
  std::vector<uint32_t> keys;
  std::vector<Label> targets;
  std::unordered_set<uint32_t> seen;
  for (size_t index = 0; index < clauses.size(); index++) {
    for (Node condition : nodes_of(Node(clauses[index]).as<pm_when_node_t>().conditions)) {
      bool is_string = condition.is(PM_STRING_NODE);
      if (!is_string && !condition.is(PM_SYMBOL_NODE) && !immediate_of(condition) && !small_integer_of(condition))
        return;
      uint32_t key = is_string ? out.literals.string(condition) : *out.literals.of(without_parentheses(condition));
      if (!seen.insert(key).second) continue;
      keys.push_back(key);
      targets.push_back(bodies[index]);
    }
  }
  if (keys.size() < fewest_switch_keys) return;
  out.emit(Opcode::switch_literal, subject, targets.size(), out.literals.array(std::move(keys)));
  for (Label target : targets) out.emit(Opcode::case_target, target);
  out.emit(Opcode::case_target, otherwise);
}

static void branch_on_when(FunctionBuilder& out, Node condition, std::optional<Reg> subject, Label body) {
  TemporaryScope temporaries(out.registers);
  if (condition.is(PM_SPLAT_NODE)) {
    Reg matched = out.registers.temporary();
    push_splatted(out, condition);
    if (subject) {
      out.push_copy(*subject);
    } else {
      out.push_immediate(immediate::undefined_bits);
    }
    out.emit_primitive(matched, matched, "syntax_when_any");
    return out.emit(Opcode::branch_truthy, matched, true, body);
  }
  if (!subject) return branch(out, condition, true, body);
  Reg pattern =
      condition.is(PM_STRING_NODE) ? out.push_literal(out.literals.string(condition)) : operand(out, condition);
  out.locator.point_at(condition);
  out.emit(Opcode::branch_case_equal, pattern, *subject, true, body);
}

void compile_case(FunctionBuilder& out, Node node, Destination to) {
  const auto& selection = node.as<pm_case_node_t>();
  Nodes clauses = nodes_of(selection.conditions);
  auto conditions_of = [](Node clause) { return nodes_of(clause.as<pm_when_node_t>().conditions); };
  std::vector<Label> bodies;
  for (size_t left = clauses.size(); left > 0; left--) bodies.push_back(out.new_label());
  Label otherwise = out.new_label();
  Label done = out.new_label();
  {
    TemporaryScope temporaries(out.registers);
    std::optional<Reg> subject;
    if (selection.predicate) {
      subject = operand(out, selection.predicate);
      for (Node clause : clauses) {
        for (Node condition : conditions_of(clause)) {
          if (!out.registers.is_temporary(*subject) && out.variables.may_assign(condition, *subject))
            subject = out.push_copy(*subject);
        }
      }
      emit_switch(out, clauses, *subject, bodies, otherwise);
    }
    for (size_t index = 0; index < clauses.size(); index++) {
      for (Node condition : conditions_of(clauses[index])) branch_on_when(out, condition, subject, bodies[index]);
    }
  }
  out.bind(otherwise);
  out.coverage.count_branch(out, node, "else", selection.else_clause);
  int32_t statement_line = out.lines.statement_line();
  compile(out, selection.else_clause, to);
  Node last = selection.else_clause ? Node(selection.else_clause->statements) : nullptr;
  out.lines.end_branch(selection.predicate ? last : node);
  statement_line = out.lines.exchange_statement_line(statement_line);  // CRuby comes to the else last.
  for (size_t index = 0; index < clauses.size(); index++) {
    out.emit(Opcode::jump, done);
    out.bind(bodies[index]);
    out.coverage.count_branch(out, node, "when", clauses[index]);
    compile(out, Node(clauses[index]).as<pm_when_node_t>().statements, to);
    out.lines.end_branch(index + 1 == clauses.size() ? nullptr : selection.predicate ? clauses[index] : node);
  }
  if (last) out.lines.set_statement_line(statement_line);
  out.bind(done);
}

}  // namespace shinku::compiler
