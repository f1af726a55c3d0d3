// Conditions as jumps, and what is built from them: if, &&, ||, flip-flops and case with when.
#include <algorithm>
#include <utility>

#include "compiler/first_line.h"
#include "compiler/function_compiler.h"

namespace shinku::compiler {

// With fewer keys the plain tests are as fast as a table.
constexpr size_t fewest_switch_keys = 2;

// Jumps if the truth of the node equals sense, and otherwise goes on.
void FunctionCompiler::branch(Node node, bool sense, Label target) {
  bool is_constant = is_constant_condition(node);
  node = without_parentheses(node);
  if (!begin_node(node, is_constant)) return;
  TemporaryScope temporaries(this);
  // For the tests that can only jump on failure.
  auto by_failure = [&](auto test) {
    if (!sense) return test(target);
    Label failed = new_label();
    test(failed);
    emit(Opcode::jump, target);
    bind(failed);
  };
  switch (node.type()) {
    case PM_NIL_NODE:
    case PM_FALSE_NODE: return sense ? void() : emit(Opcode::jump, target);
    case PM_TRUE_NODE:
    case PM_INTEGER_NODE:
    case PM_SYMBOL_NODE: return sense ? emit(Opcode::jump, target) : void();
    case PM_AND_NODE:
      return branch_on_logical(node.as<pm_and_node_t>().left, node.as<pm_and_node_t>().right, false, sense, target);
    case PM_OR_NODE:
      return branch_on_logical(node.as<pm_or_node_t>().left, node.as<pm_or_node_t>().right, true, sense, target);
    case PM_FLIP_FLOP_NODE: return by_failure([&](Label failed) { branch_on_flip_flop(node, failed); });
    case PM_MATCH_PREDICATE_NODE: return by_failure([&](Label failed) { branch_on_match(node, failed); });
    case PM_DEFINED_NODE: {
      Node expression = node.as<pm_defined_node_t>().value;
      if (without_parentheses(expression).is(PM_YIELD_NODE)) return branch_on_block(sense, target);
      return by_failure([&](Label failed) { branch_on_defined(expression, failed); });
    }
    case PM_CALL_NODE:
      if (branch_on_call(node, sense, target)) return;
      break;
    default: break;
  }
  auto variable = variable_read_by(node);
  Reg value = variable && variable->local->lazy_block ? load_lazy_block(*variable, temporary()) : operand(node);
  emit(Opcode::branch_truthy, value, sense, target);
}

// decisive is the truth of the left side that makes the right one needless.
void FunctionCompiler::branch_on_logical(Node left, Node right, bool decisive, bool sense, Label target) {
  Label decided = new_label();
  branch(left, decisive, decisive == sense ? target : decided);
  branch(right, sense, target);
  bind(decided);
}

bool FunctionCompiler::branch_on_call(Node node, bool sense, Label target) {
  if (unit_.is_core() && branch_on_core_call(node, sense, target)) return true;
  const OperatorOpcodes* opcodes = operator_of(node);
  if (!opcodes || !opcodes->branch) return false;
  Node right = nodes_of(node.as<pm_call_node_t>().arguments)[0];
  Reg left = operand(node.as<pm_call_node_t>().receiver, right);
  auto integer = small_integer_of(right);
  uint32_t second = integer ? *integer : operand(right);
  locate_call(node);
  emit(integer ? *opcodes->branch_int : *opcodes->branch, left, second, sense, target);
  return true;
}

void FunctionCompiler::branch_on_block(bool sense, Label target) {
  TemporaryScope temporaries(this);
  Reg block = temporary();
  emit(Opcode::load_block, block);
  emit(Opcode::branch_truthy, block, sense, target);
}

// A literal Integer is compared with the number of the last line read.
void FunctionCompiler::branch_on_flip_flop_end(Node node, Label if_false) {
  if (!node) return emit(Opcode::jump, if_false);
  if (!node.is(PM_INTEGER_NODE)) return branch(node, false, if_false);
  TemporaryScope temporaries(this);
  Reg number = push(node);
  emit(Opcode::get_global, temporary(), name_index("$."));
  emit(Opcode::branch_equal, number, number + 1, false, if_false);
}

void FunctionCompiler::branch_on_flip_flop(Node node, Label if_false) {
  const auto& flip_flop = node.as<pm_flip_flop_node_t>();
  Scope* home = scope_.home();
  Variable state{home, home->find(unit_.scopes.flip_flop_name(node))};
  Label active = new_label();
  Label done = new_label();
  auto toggle = [&] { store_variable(state, primitive_of("syntax_toggle_flip_flop", {push_variable(state)})); };
  emit(Opcode::branch_truthy, primitive_of("syntax_flip_flop_on?", {push_variable(state)}), true, active);
  branch_on_flip_flop_end(flip_flop.left, if_false);
  toggle();
  if (node.has(PM_RANGE_FLAGS_EXCLUDE_END)) emit(Opcode::jump, done);
  bind(active);
  branch_on_flip_flop_end(flip_flop.right, done);
  toggle();
  bind(done);
}

// For a node that branch compiles without asking for its value.
void FunctionCompiler::compile_boolean(Node node, Destination to) {
  Label if_false = new_label();
  Label done = new_label();
  branch(node, false, if_false);
  deliver_immediate(to, immediate::true_bits);
  emit(Opcode::jump, done);
  bind(if_false);
  deliver_immediate(to, immediate::false_bits);
  bind(done);
}

void FunctionCompiler::compile_logical(Node left, Node right, bool decisive, Destination to) {
  Label done = new_label();
  if (to.is_discarded()) {
    branch(left, decisive, done);
  } else {
    TemporaryScope temporaries(this);
    Reg value = operand(left, nullptr, to);
    if (to.kind == Destination::in_register && to.index == value) {
      emit(Opcode::branch_truthy, value, decisive, done);
    } else {
      Label undecided = new_label();
      emit(Opcode::branch_truthy, value, !decisive, undecided);
      deliver(to, value);
      emit(Opcode::jump, done);
      bind(undecided);
    }
  }
  compile(right, to);
  bind(done);
}

void FunctionCompiler::compile_conditional(Node node, Node predicate, bool sense, Node consequent, Node alternative,
                                           Destination to) {
  bool is_counted = unit_.options.coverage.any();
  if (!alternative && !is_counted && consequent && source_.line(consequent) == source_.line(predicate)) {
    if (auto target = plain_jump_target(consequent)) {
      branch(predicate, sense, *target);
      return deliver_immediate(to, immediate::nil_bits);
    }
  }
  Label otherwise = new_label();
  Label done = new_label();
  bool is_live = is_reachable();
  branch(predicate, !sense, otherwise);
  bool skips_consequent = is_live && !is_reachable();
  bool skips_alternative = is_live && !is_used(otherwise);
  bool forks = !skips_consequent && !skips_alternative;
  // In CRuby the arm for a true predicate comes first, and jumps over the other.
  Node falsy = sense ? alternative : consequent;
  Node jump = forks && (!is_inert(falsy) || unit_.options.coverage.branches) ? node : nullptr;
  if (forks) count_branch(node, "then", consequent);
  compile_arm(consequent, skips_consequent, to);
  if (forks) end_branch(sense ? jump : nullptr);
  if (alternative || is_counted || !to.is_discarded()) emit(Opcode::jump, done);
  bind(otherwise);
  if (forks) count_branch(node, "else", alternative);
  compile_arm(alternative, skips_alternative, to);
  if (forks) end_branch(sense ? nullptr : jump);
  bind(done);
}

void FunctionCompiler::compile_arm(Node statements, bool is_dead, Destination to) {
  bool was_dead = std::exchange(unit_.is_in_dead_branch, unit_.is_in_dead_branch || is_dead);
  int32_t statement_line = statement_line_;
  LineDebt debt = line_debt_;
  compile(statements, to);
  unit_.is_in_dead_branch = was_dead;
  if (!is_dead) return;
  statement_line_ = statement_line;
  line_debt_ = debt;
}

void FunctionCompiler::emit_switch(Nodes clauses, Reg subject, const std::vector<Label>& bodies, Label otherwise) {
  std::vector<uint32_t> keys;
  std::vector<Label> targets;
  std::unordered_set<uint32_t> seen;
  for (size_t index = 0; index < clauses.size(); index++) {
    for (Node condition : nodes_of(Node(clauses[index]).as<pm_when_node_t>().conditions)) {
      bool is_string = condition.is(PM_STRING_NODE);
      if (!is_string && !condition.is(PM_SYMBOL_NODE) && !immediate_of(condition) && !small_integer_of(condition))
        return;
      uint32_t key = is_string ? string_literal(condition) : *literal_of(without_parentheses(condition));
      if (!seen.insert(key).second) continue;
      keys.push_back(key);
      targets.push_back(bodies[index]);
    }
  }
  if (keys.size() < fewest_switch_keys) return;
  emit(Opcode::switch_literal, subject, targets.size(), array_literal(std::move(keys)));
  for (Label target : targets) emit(Opcode::case_target, target);
  emit(Opcode::case_target, otherwise);
}

void FunctionCompiler::branch_on_when(Node condition, std::optional<Reg> subject, Label body) {
  TemporaryScope temporaries(this);
  if (condition.is(PM_SPLAT_NODE)) {
    Reg matched = temporary();
    push_splatted(condition);
    subject ? push_copy(*subject) : push_immediate(immediate::undefined_bits);
    emit_primitive(matched, matched, "syntax_when_any");
    return emit(Opcode::branch_truthy, matched, true, body);
  }
  if (!subject) return branch(condition, true, body);
  Reg pattern = condition.is(PM_STRING_NODE) ? push_literal(string_literal(condition)) : operand(condition);
  locate(condition);
  emit(Opcode::branch_case_equal, pattern, *subject, true, body);
}

void FunctionCompiler::compile_case(Node node, Destination to) {
  const auto& selection = node.as<pm_case_node_t>();
  Nodes clauses = nodes_of(selection.conditions);
  auto conditions_of = [](Node clause) { return nodes_of(clause.as<pm_when_node_t>().conditions); };
  std::vector<Label> bodies;
  for (size_t left = clauses.size(); left > 0; left--) bodies.push_back(new_label());
  Label otherwise = new_label();
  Label done = new_label();
  {
    TemporaryScope temporaries(this);
    std::optional<Reg> subject;
    if (selection.predicate) {
      subject = operand(selection.predicate);
      for (Node clause : clauses) {
        for (Node condition : conditions_of(clause)) {
          if (!is_temporary(*subject) && may_assign(condition, *subject)) subject = push_copy(*subject);
        }
      }
      emit_switch(clauses, *subject, bodies, otherwise);
    }
    for (size_t index = 0; index < clauses.size(); index++) {
      for (Node condition : conditions_of(clauses[index])) branch_on_when(condition, subject, bodies[index]);
    }
  }
  bind(otherwise);
  count_branch(node, "else", selection.else_clause);
  int32_t statement_line = statement_line_;
  compile(selection.else_clause, to);
  Node last = selection.else_clause ? Node(selection.else_clause->statements) : nullptr;
  end_branch(selection.predicate ? last : node);
  std::swap(statement_line, statement_line_);  // CRuby comes to the else last.
  for (size_t index = 0; index < clauses.size(); index++) {
    emit(Opcode::jump, done);
    bind(bodies[index]);
    count_branch(node, "when", clauses[index]);
    compile(Node(clauses[index]).as<pm_when_node_t>().statements, to);
    end_branch(index + 1 == clauses.size() ? nullptr : selection.predicate ? clauses[index] : node);
  }
  if (last) statement_line_ = statement_line;
  bind(done);
}

}  // namespace shinku::compiler
