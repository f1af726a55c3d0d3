#include "compiler/walk/matcher.h"

#include "compiler/walk/conditions.h"
#include "compiler/walk/operands.h"
#include "compiler/walk/places.h"

namespace shinku::compiler {

constexpr uint32_t explanation_registers = 4;

void Matcher::explain_failures() {
  explanation_ = out_.registers.top();
  for (uint32_t left = explanation_registers; left > 0; left--) out_.push_immediate(immediate::nil_bits);
}

void Matcher::share_deconstruction() { deconstructed_ = out_.push_immediate(immediate::nil_bits); }

// emit_branch(sense, target) jumps if the test's outcome equals sense. syntax/patterns.rb words the reasons.
template <class Branch>
void Matcher::require(Label failed, std::string_view reason, std::initializer_list<Reg> details, Branch emit_branch) {
  if (!explanation_) return emit_branch(false, failed);
  Label passed = out_.new_label();
  emit_branch(true, passed);
  Reg slot = *explanation_;
  out_.deliver_literal(slot, out_.literals.symbol(reason));
  for (Reg detail : details) out_.deliver(++slot, detail);
  out_.emit(Opcode::jump, failed);
  out_.bind(passed);
}

void Matcher::require_truthy(Reg value, Label failed, std::string_view reason, std::initializer_list<Reg> details) {
  require(failed, reason, details,
          [&](bool sense, Label target) { out_.emit(Opcode::branch_truthy, value, sense, target); });
}

void Matcher::raise_mismatch(Reg subject) {
  Reg scratch = out_.registers.temporary();
  out_.push_copy(subject);
  for (uint32_t index = 0; explanation_ && index < explanation_registers; index++) {
    out_.push_copy(*explanation_ + index);
  }
  out_.emit_primitive(Destination::discarded, scratch, "syntax_raise_mismatch");
}

void Matcher::match(Node pattern, Reg subject, Label failed) {
  if (!pattern) return;
  if (is_out_of_stack(out_.unit.options)) return out_.unit.fail(pattern, "nesting too deep");
  TemporaryScope temporaries(out_.registers);
  switch (pattern.type()) {
    case PM_LOCAL_VARIABLE_TARGET_NODE: return store_place(out_, prepare_place(out_, pattern, nullptr), subject);
    case PM_IMPLICIT_NODE: return match(pattern.as<pm_implicit_node_t>().value, subject, failed);
    case PM_PARENTHESES_NODE: return match(pattern.as<pm_parentheses_node_t>().body, subject, failed);
    case PM_ARRAY_PATTERN_NODE: return match_array(pattern, subject, failed);
    case PM_FIND_PATTERN_NODE: return match_find(pattern, subject, failed);
    case PM_HASH_PATTERN_NODE: return match_hash(pattern, subject, failed);
    case PM_CAPTURE_PATTERN_NODE:
      match(pattern.as<pm_capture_pattern_node_t>().value, subject, failed);
      return match(pattern.as<pm_capture_pattern_node_t>().target, subject, failed);
    case PM_ALTERNATION_PATTERN_NODE: {
      Label second = out_.new_label();
      Label matched = out_.new_label();
      match(pattern.as<pm_alternation_pattern_node_t>().left, subject, second);
      out_.emit(Opcode::jump, matched);
      out_.bind(second);
      match(pattern.as<pm_alternation_pattern_node_t>().right, subject, failed);
      return out_.bind(matched);
    }
    case PM_IF_NODE: {
      const auto& guarded = pattern.as<pm_if_node_t>();
      return match_guarded(guarded.statements, guarded.predicate, true, subject, failed);
    }
    case PM_UNLESS_NODE: {
      const auto& guarded = pattern.as<pm_unless_node_t>();
      return match_guarded(guarded.statements, guarded.predicate, false, subject, failed);
    }
    default: return match_value(pattern, subject, failed);
  }
}

void Matcher::match_value(Node pattern, Reg subject, Label failed) {
  if (!pattern) return;
  Reg expected = operand(out_, pattern);
  out_.locator.point_at(pattern);
  require(failed, "value", {expected, subject},
          [&](bool sense, Label target) { out_.emit(Opcode::branch_case_equal, expected, subject, sense, target); });
}

void Matcher::match_guarded(Node statements, Node guard, bool sense, Reg subject, Label failed) {
  match(statements.as<pm_statements_node_t>().body.nodes[0], subject, failed);
  require(failed, "guard", {}, [&](bool passes, Label target) { branch(out_, guard, passes == sense, target); });
}

Reg Matcher::deconstruct(Reg subject, Label failed) {
  Reg array = deconstructed_ ? *deconstructed_ : out_.registers.temporary();
  Label known = out_.new_label();
  if (deconstructed_) out_.emit(Opcode::branch_immediate, array, immediate::nil_bits, false, known);
  {
    TemporaryScope temporaries(out_.registers);
    Reg scratch = out_.registers.window_for(array);
    out_.push_copy(subject);
    out_.emit_primitive(array, scratch, "syntax_deconstruct");
  }
  out_.bind(known);
  require_truthy(array, failed, "deconstruct", {subject});
  return array;
}

// The element is at offset from index, or from the start if there is none.
void Matcher::match_element(Node pattern, Reg array, std::optional<Reg> index, int32_t offset, Label failed) {
  TemporaryScope temporaries(out_.registers);
  Reg element = index ? out_.registers.temporary() : out_.push_integer(offset);
  if (index) out_.emit(Opcode::add_int, element, *index, offset);
  out_.emit(Opcode::index, element, array, element);
  nested().match(pattern, element, failed);
}

// Binds a named splat to the elements from one index up to another.
void Matcher::match_slice(Node splat, Reg array, Reg from, Reg end) {
  if (!splat.is(PM_SPLAT_NODE) || !splat.as<pm_splat_node_t>().expression) return;
  Reg count = out_.registers.temporary();
  out_.emit(Opcode::subtract, count, end, from);
  store_place(out_, prepare_place(out_, splat, nullptr), out_.call_on(array, "[]", {from, count}));
}

void Matcher::match_array(Node pattern, Reg subject, Label failed) {
  const auto& shape = pattern.as<pm_array_pattern_node_t>();
  auto leading = static_cast<int32_t>(shape.requireds.size);
  auto trailing = static_cast<int32_t>(shape.posts.size);
  match_value(shape.constant, subject, failed);
  out_.locator.point_at(pattern);
  Reg array = deconstruct(subject, failed);
  Reg size = out_.call_on(array, "length");
  Reg needed = explanation_ ? out_.push_integer(leading + trailing) : size;
  require(failed, shape.rest ? "minimum_length" : "length", {array, size, needed}, [&](bool sense, Label to) {
    out_.emit(shape.rest ? Opcode::branch_greater_equal_int : Opcode::branch_equal_int, size, leading + trailing, sense,
              to);
  });
  for (int32_t index = 0; index < leading; index++) {
    match_element(shape.requireds.nodes[index], array, std::nullopt, index, failed);
  }
  if (!shape.rest) return;
  if (trailing > 0) out_.emit(Opcode::subtract_int, size, size, trailing);
  match_slice(shape.rest, array, out_.push_integer(leading), size);
  for (int32_t index = 0; index < trailing; index++) {
    match_element(shape.posts.nodes[index], array, size, index, failed);
  }
}

void Matcher::match_find(Node pattern, Reg subject, Label failed) {
  const auto& shape = pattern.as<pm_find_pattern_node_t>();
  auto count = static_cast<int32_t>(shape.requireds.size);
  match_value(shape.constant, subject, failed);
  out_.locator.point_at(pattern);
  Reg array = deconstruct(subject, failed);
  Reg size = out_.call_on(array, "length");
  Reg end = out_.push_integer(count);
  require(failed, "minimum_length", {array, size, end},
          [&](bool sense, Label target) { out_.emit(Opcode::branch_greater_equal_int, size, count, sense, target); });

  Label mismatched = out_.new_label();
  Label found = out_.new_label();
  Label header = out_.bind_loop_header();
  require(failed, "find", {array},
          [&](bool sense, Label target) { out_.emit(Opcode::branch_less_equal, end, size, sense, target); });
  for (int32_t index = 0; index < count; index++) {
    Matcher(out_).match_element(shape.requireds.nodes[index], array, end, index - count, mismatched);
  }
  out_.emit(Opcode::jump, found);
  out_.bind(mismatched);
  out_.emit(Opcode::add_int, end, end, 1);
  out_.emit(Opcode::loop, header);
  out_.bind(found);
  Reg start = out_.registers.temporary();
  out_.emit(Opcode::subtract_int, start, end, count);
  match_slice(shape.left, array, out_.push_integer(0), start);
  match_slice(shape.right, array, end, size);
}

void Matcher::match_hash(Node pattern, Reg subject, Label failed) {
  const auto& shape = pattern.as<pm_hash_pattern_node_t>();
  Nodes pairs = nodes_of(shape.elements);
  Node rest = shape.rest;
  Node rest_target = rest.is(PM_ASSOC_SPLAT_NODE) ? rest.as<pm_assoc_splat_node_t>().value : nullptr;
  bool must_be_exhausted = rest.is(PM_NO_KEYWORDS_PARAMETER_NODE) || (!rest && pairs.empty());
  bool removes_keys = rest_target || (must_be_exhausted && !pairs.empty());
  match_value(shape.constant, subject, failed);

  Reg hash = out_.registers.temporary();
  out_.push_copy(subject);
  if (rest_target || must_be_exhausted) {
    out_.push_immediate(immediate::nil_bits);
  } else {
    Reg keys = out_.registers.top();
    for (Node pair : pairs) push(out_, pair.as<pm_assoc_node_t>().key);
    out_.emit(Opcode::new_array, keys, keys, pairs.size());
    out_.registers.set_top(keys + 1);
  }
  out_.locator.point_at(pattern);
  out_.emit_primitive(hash, hash, "syntax_deconstruct_keys");
  require_truthy(hash, failed, "deconstruct_keys", {subject});
  if (removes_keys) hash = out_.call_on(hash, "dup");

  for (Node pair : pairs) {
    TemporaryScope temporaries(out_.registers);
    Reg key = push(out_, pair.as<pm_assoc_node_t>().key);
    require_truthy(out_.call_on(hash, "key?", {key}), failed, "key", {key, hash});
    nested().match(pair.as<pm_assoc_node_t>().value, out_.call_on(hash, removes_keys ? "delete" : "[]", {key}), failed);
  }
  if (must_be_exhausted) require_truthy(out_.call_on(hash, "empty?"), failed, rest ? "rest" : "empty", {hash});
  nested().match(rest_target, hash, failed);
}

}  // namespace shinku::compiler
