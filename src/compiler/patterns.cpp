// Pattern matching. A pattern is code that goes on if it matches, and jumps if it does not.
#include "compiler/function_compiler.h"

namespace shinku::compiler {

struct PatternContext {
  // For a lone pattern, whose error says what went wrong: registers for the reason and its details.
  std::optional<Reg> explanation;
  // What the subject's deconstruct returned, shared by the clauses of a case. nil until it is called.
  std::optional<Reg> deconstructed;

  [[nodiscard]] PatternContext nested() const { return {explanation, std::nullopt}; }
};

constexpr uint32_t explanation_registers = 4;

PatternContext FunctionCompiler::start_matching(bool explains, bool caches) {
  PatternContext context;
  if (explains) context.explanation = top_;
  for (uint32_t left = explains ? explanation_registers : 0; left > 0; left--) push_immediate(immediate::nil_bits);
  if (caches) context.deconstructed = push_immediate(immediate::nil_bits);
  return context;
}

// emit_branch(sense, target) jumps if the test's outcome equals sense. syntax/patterns.rb words the reasons.
template <class Branch>
void FunctionCompiler::require(const PatternContext& context, Label failed, std::string_view reason,
                               std::initializer_list<Reg> details, Branch emit_branch) {
  if (!context.explanation) return emit_branch(false, failed);
  Label passed = new_label();
  emit_branch(true, passed);
  Reg slot = *context.explanation;
  deliver_literal(slot, symbol_literal(reason));
  for (Reg detail : details) deliver(++slot, detail);
  emit(Opcode::jump, failed);
  bind(passed);
}

void FunctionCompiler::require_truthy(Reg value, const PatternContext& context, Label failed, std::string_view reason,
                                      std::initializer_list<Reg> details) {
  require(context, failed, reason, details,
          [&](bool sense, Label target) { emit(Opcode::branch_truthy, value, sense, target); });
}

void FunctionCompiler::raise_mismatch(const PatternContext& context, Reg subject) {
  Reg scratch = temporary();
  push_copy(subject);
  for (uint32_t index = 0; context.explanation && index < explanation_registers; index++) {
    push_copy(*context.explanation + index);
  }
  emit_primitive(Destination::discarded, scratch, "syntax_raise_mismatch");
}

void FunctionCompiler::compile_case_match(Node node, Destination to) {
  const auto& selection = node.as<pm_case_match_node_t>();
  Nodes clauses = nodes_of(selection.conditions);
  Reg subject = push(selection.predicate);
  PatternContext context = start_matching(clauses.size() == 1 && !selection.else_clause, true);
  Label done = new_label();
  for (Node clause : clauses) {
    Label failed = new_label();
    int32_t statement_line = look_past(clause.as<pm_in_node_t>().statements);
    match(clause.as<pm_in_node_t>().pattern, subject, failed, context);
    statement_line_ = statement_line;
    count_branch(node, "in", clause);
    compile(clause.as<pm_in_node_t>().statements, to);
    end_branch(clause.get() == clauses.back() ? nullptr : clause);
    emit(Opcode::jump, done);
    bind(failed);
  }
  count_branch(node, "else", selection.else_clause);
  if (!selection.else_clause) {
    locate(node);
    raise_mismatch(context, subject);
  }
  compile(selection.else_clause, to);
  end_branch(node);
  bind(done);
}

void FunctionCompiler::compile_required_match(Node node, Destination to) {
  const auto& required = node.as<pm_match_required_node_t>();
  Reg subject = operand(required.value, required.pattern);
  PatternContext context = start_matching(true, false);
  Label failed = new_label();
  Label done = new_label();
  match(required.pattern, subject, failed, context);
  emit(Opcode::jump, done);
  bind(failed);
  locate(node);
  raise_mismatch(context, subject);
  bind(done);
  deliver_immediate(to, immediate::nil_bits);
}

void FunctionCompiler::branch_on_match(Node node, Label if_false) {
  const auto& predicate = node.as<pm_match_predicate_node_t>();
  match(predicate.pattern, operand(predicate.value, predicate.pattern), if_false, {});
}

void FunctionCompiler::match(Node pattern, Reg subject, Label failed, const PatternContext& context) {
  if (!pattern) return;
  if (is_out_of_stack(unit_.options)) return unit_.fail(pattern, "nesting too deep");
  TemporaryScope temporaries(this);
  switch (pattern.type()) {
    case PM_LOCAL_VARIABLE_TARGET_NODE: return store(prepare(pattern, nullptr), subject);
    case PM_IMPLICIT_NODE: return match(pattern.as<pm_implicit_node_t>().value, subject, failed, context);
    case PM_PARENTHESES_NODE: return match(pattern.as<pm_parentheses_node_t>().body, subject, failed, context);
    case PM_ARRAY_PATTERN_NODE: return match_array(pattern, subject, failed, context);
    case PM_FIND_PATTERN_NODE: return match_find(pattern, subject, failed, context);
    case PM_HASH_PATTERN_NODE: return match_hash(pattern, subject, failed, context);
    case PM_CAPTURE_PATTERN_NODE:
      match(pattern.as<pm_capture_pattern_node_t>().value, subject, failed, context);
      return match(pattern.as<pm_capture_pattern_node_t>().target, subject, failed, context);
    case PM_ALTERNATION_PATTERN_NODE: {
      Label second = new_label();
      Label matched = new_label();
      match(pattern.as<pm_alternation_pattern_node_t>().left, subject, second, context);
      emit(Opcode::jump, matched);
      bind(second);
      match(pattern.as<pm_alternation_pattern_node_t>().right, subject, failed, context);
      return bind(matched);
    }
    case PM_IF_NODE: {
      const auto& guarded = pattern.as<pm_if_node_t>();
      return match_guarded(guarded.statements, guarded.predicate, true, subject, failed, context);
    }
    case PM_UNLESS_NODE: {
      const auto& guarded = pattern.as<pm_unless_node_t>();
      return match_guarded(guarded.statements, guarded.predicate, false, subject, failed, context);
    }
    default: return match_value(pattern, subject, failed, context);
  }
}

void FunctionCompiler::match_value(Node pattern, Reg subject, Label failed, const PatternContext& context) {
  if (!pattern) return;
  Reg expected = operand(pattern);
  locate(pattern);
  require(context, failed, "value", {expected, subject},
          [&](bool sense, Label target) { emit(Opcode::branch_case_equal, expected, subject, sense, target); });
}

void FunctionCompiler::match_guarded(Node statements, Node guard, bool sense, Reg subject, Label failed,
                                     const PatternContext& context) {
  match(statements.as<pm_statements_node_t>().body.nodes[0], subject, failed, context);
  require(context, failed, "guard", {}, [&](bool passes, Label target) { branch(guard, passes == sense, target); });
}

Reg FunctionCompiler::deconstruct(Reg subject, Label failed, const PatternContext& context) {
  Reg array = context.deconstructed ? *context.deconstructed : temporary();
  Label known = new_label();
  if (context.deconstructed) emit(Opcode::branch_immediate, array, immediate::nil_bits, false, known);
  {
    TemporaryScope temporaries(this);
    Reg scratch = window_for(array);
    push_copy(subject);
    emit_primitive(array, scratch, "syntax_deconstruct");
  }
  bind(known);
  require_truthy(array, context, failed, "deconstruct", {subject});
  return array;
}

// The element is at offset from index, or from the start if there is none.
void FunctionCompiler::match_element(Node pattern, Reg array, std::optional<Reg> index, int32_t offset, Label failed,
                                     const PatternContext& context) {
  TemporaryScope temporaries(this);
  Reg element = index ? temporary() : push_integer(offset);
  if (index) emit(Opcode::add_int, element, *index, offset);
  emit(Opcode::index, element, array, element);
  match(pattern, element, failed, context.nested());
}

// Binds a named splat to the elements from one index up to another.
void FunctionCompiler::match_slice(Node splat, Reg array, Reg from, Reg end) {
  if (!splat.is(PM_SPLAT_NODE) || !splat.as<pm_splat_node_t>().expression) return;
  Reg count = temporary();
  emit(Opcode::subtract, count, end, from);
  store(prepare(splat, nullptr), call_on(array, "[]", {from, count}));
}

void FunctionCompiler::match_array(Node pattern, Reg subject, Label failed, const PatternContext& context) {
  const auto& shape = pattern.as<pm_array_pattern_node_t>();
  auto leading = static_cast<int32_t>(shape.requireds.size);
  auto trailing = static_cast<int32_t>(shape.posts.size);
  match_value(shape.constant, subject, failed, context);
  locate(pattern);
  Reg array = deconstruct(subject, failed, context);
  Reg size = call_on(array, "length");
  Reg needed = context.explanation ? push_integer(leading + trailing) : size;
  require(context, failed, shape.rest ? "minimum_length" : "length", {array, size, needed}, [&](bool sense, Label to) {
    emit(shape.rest ? Opcode::branch_greater_equal_int : Opcode::branch_equal_int, size, leading + trailing, sense, to);
  });
  for (int32_t index = 0; index < leading; index++) {
    match_element(shape.requireds.nodes[index], array, std::nullopt, index, failed, context);
  }
  if (!shape.rest) return;
  if (trailing > 0) emit(Opcode::subtract_int, size, size, trailing);
  match_slice(shape.rest, array, push_integer(leading), size);
  for (int32_t index = 0; index < trailing; index++) {
    match_element(shape.posts.nodes[index], array, size, index, failed, context);
  }
}

void FunctionCompiler::match_find(Node pattern, Reg subject, Label failed, const PatternContext& context) {
  const auto& shape = pattern.as<pm_find_pattern_node_t>();
  auto count = static_cast<int32_t>(shape.requireds.size);
  match_value(shape.constant, subject, failed, context);
  locate(pattern);
  Reg array = deconstruct(subject, failed, context);
  Reg size = call_on(array, "length");
  Reg end = push_integer(count);
  require(context, failed, "minimum_length", {array, size, end},
          [&](bool sense, Label target) { emit(Opcode::branch_greater_equal_int, size, count, sense, target); });

  Label mismatched = new_label();
  Label found = new_label();
  Label header = bind_loop_header();
  require(context, failed, "find", {array},
          [&](bool sense, Label target) { emit(Opcode::branch_less_equal, end, size, sense, target); });
  for (int32_t index = 0; index < count; index++) {
    match_element(shape.requireds.nodes[index], array, end, index - count, mismatched, {});
  }
  emit(Opcode::jump, found);
  bind(mismatched);
  emit(Opcode::add_int, end, end, 1);
  emit(Opcode::loop, header);
  bind(found);
  Reg start = temporary();
  emit(Opcode::subtract_int, start, end, count);
  match_slice(shape.left, array, push_integer(0), start);
  match_slice(shape.right, array, end, size);
}

void FunctionCompiler::match_hash(Node pattern, Reg subject, Label failed, const PatternContext& context) {
  const auto& shape = pattern.as<pm_hash_pattern_node_t>();
  Nodes pairs = nodes_of(shape.elements);
  Node rest = shape.rest;
  Node rest_target = rest.is(PM_ASSOC_SPLAT_NODE) ? rest.as<pm_assoc_splat_node_t>().value : nullptr;
  bool must_be_exhausted = rest.is(PM_NO_KEYWORDS_PARAMETER_NODE) || (!rest && pairs.empty());
  bool removes_keys = rest_target || (must_be_exhausted && !pairs.empty());
  match_value(shape.constant, subject, failed, context);

  Reg hash = temporary();
  push_copy(subject);
  if (rest_target || must_be_exhausted) {
    push_immediate(immediate::nil_bits);
  } else {
    Reg keys = top_;
    for (Node pair : pairs) push(pair.as<pm_assoc_node_t>().key);
    emit(Opcode::new_array, keys, keys, pairs.size());
    top_ = keys + 1;
  }
  locate(pattern);
  emit_primitive(hash, hash, "syntax_deconstruct_keys");
  require_truthy(hash, context, failed, "deconstruct_keys", {subject});
  if (removes_keys) hash = call_on(hash, "dup");

  for (Node pair : pairs) {
    TemporaryScope temporaries(this);
    Reg key = push(pair.as<pm_assoc_node_t>().key);
    require_truthy(call_on(hash, "key?", {key}), context, failed, "key", {key, hash});
    match(pair.as<pm_assoc_node_t>().value, call_on(hash, removes_keys ? "delete" : "[]", {key}), failed,
          context.nested());
  }
  if (must_be_exhausted) require_truthy(call_on(hash, "empty?"), context, failed, rest ? "rest" : "empty", {hash});
  match(rest_target, hash, failed, context.nested());
}

}  // namespace shinku::compiler
