#include "jit/builder/branches.h"

#include <algorithm>

#include "interpreter/operations.h"
#include "jit/builder/builder.h"
#include "jit/builder/claims.h"
#include "jit/builder/instructions.h"
#include "jit/builder/operators.h"
#include "jit/builder/strings.h"

namespace shinku::jit {

namespace {

constexpr size_t longest_linear_search = 3;

}  // namespace

void jump_to(Builder& b, uint32_t pc) { b.leave_to(b.frame->labels[pc], b.frame->registers_live_at(pc, b.nil())); }

void build_jump(Builder& b, Target target) { jump_to(b, b.frame->pc + target.offset); }

void branch(Builder& b, const Condition& condition, Target target, Profile seen, bool may_exit) {
  uint8_t ways = b[seen] & (profile::taken | profile::not_taken);
  if (may_exit && !b.decide(condition) && b.failures() == 0 && !b.request.includes_unreached) {
    if (ways == 0) return b.exit();
    if (ways == profile::not_taken) return b.guard(!condition, ExitReason::speculation);
    if (ways == profile::taken) {
      b.guard(condition, ExitReason::speculation);
      return build_jump(b, target);
    }
  }
  uint32_t destination = b.frame->pc + target.offset;
  b.branch_to(b.frame->labels[destination], condition, b.frame->registers_live_at(destination, b.nil()));
}

void build_branch_truthy(Builder& b, Src value, Small sense, Target target, Profile seen) {
  Condition truthy = has_type(b[value], types::truthy);
  branch(b, sense.value != 0 ? truthy : !truthy, target, seen);
}

void build_branch_immediate(Builder& b, Src value, Imm bits, Small sense, Target target, Profile seen) {
  Node* wanted = b.constant(Value::from_bits(bits.value));
  Condition matches = wanted->type == types::fixnum ? is_equal(b[value], wanted) : has_type(b[value], wanted->type);
  branch(b, sense.value != 0 ? matches : !matches, target, seen);
}

static void take_case(Builder& b, uint32_t index) {
  uint32_t pc = b.frame->next_pc + index * info_of(Opcode::case_target).length;
  const Code* entry = b.frame->function->code + pc;
  bool is_entry = index <= static_cast<uint32_t>(find_operand<Imm>(b.instruction())->value);
  bool is_reached = is_entry ? b[*find_operand<Profile>(entry)] != 0
                             : (b[*find_operand<Profile>(b.instruction())] & profile::not_taken) != 0;
  if (!b.is_reachable() || (!is_reached && !b.request.includes_unreached && b.failures() < 2)) return b.exit();
  jump_to(b, is_entry ? pc + find_operand<Target>(entry)->offset : pc);
}

// The cases are in the order of their keys' bits.
static void search_cases(Builder& b, Node* value, std::span<const std::pair<Node*, uint32_t>> cases, Join& unmatched) {
  Join rest;
  auto is_symbol = [](const auto& each) { return each.first->type == types::symbol; };
  // Another process has its Symbols in another order.
  if (cases.size() > longest_linear_search && !(b.recorder && std::ranges::any_of(cases, is_symbol))) {
    size_t half = cases.size() / 2;
    b.branch_to(rest, !is_less(value, cases[half].first));
    search_cases(b, value, cases.first(half), unmatched);
    b.enter(rest);
    return search_cases(b, value, cases.subspan(half), unmatched);
  }
  for (auto [key, index] : cases) {
    b.branch_to(rest, !is_equal(value, key));
    take_case(b, index);
    b.enter(rest);
  }
  b.leave_to(unmatched);
}

// It goes on behind this with any value but a String of one ASCII character.
static void search_chars(Builder& b, Node* value, std::span<const std::pair<Node*, uint32_t>> cases, Join& unmatched) {
  Join other;
  b.branch_to(other, !has_type(value, types::string));
  claim(b, value, Access::read);
  b.branch_to(other, !Condition{Test::has_layout, {value}, shapes::string});
  b.branch_to(other, !is_equal(b.load(value, places::string_length), b.fixnum(1)));
  b.branch_to(other, !is_known_ascii(b, value));
  search_cases(b, byte_at(b, value, b.fixnum(0)), cases, unmatched);
  b.enter(other);
}

void build_switch_literal(Builder& b, Src operand, Imm count, LiteralIndex literal, ValueSite, Profile seen) {
  uint32_t no_match = count.value;
  if (!uses_fast_paths(b, Operator::case_equal))
    return jump_to(b, b.frame->next_pc + (no_match + 1) * info_of(Opcode::case_target).length);
  if (b[seen] == 0 && b.skip_as_unreached()) return;
  Node* value = b[operand];
  Value table = b.frame->function->unit->literal(literal.index);
  b.code->keep(table);
  Values keys = table.as<Array>()->elements();
  std::vector<std::pair<Node*, uint32_t>> by_bits;
  std::vector<std::pair<Node*, uint32_t>> by_char;
  std::vector<std::pair<Node*, uint32_t>> by_index{{b.fixnum(no_match + 1), no_match + 1}};
  for (uint32_t index = 0; index < no_match; index++) {
    if (keys[index].is_cell()) {
      by_index.emplace_back(b.fixnum(index), index);
      if (auto* text = keys[index].try_as<String>(); text && text->size() == 1 && text->is_ascii())
        by_char.emplace_back(b.fixnum(text->bytes()[0]), index);
    } else {
      by_bits.emplace_back(b.constant(keys[index]), index);
    }
  }
  for (auto* cases : {&by_bits, &by_char, &by_index})
    std::ranges::sort(*cases, {}, [](const auto& each) { return each.first->immediate; });
  Join unmatched;
  search_cases(b, value, by_bits, unmatched);
  b.enter(unmatched);
  Condition is_immediate = !has_type(value, types::cell | types::flonum);
  if ((b[seen] & profile::mixed) == 0 && b.failures() < 2) {
    b.guard(is_immediate, ExitReason::speculation);
  } else {
    b.branch_to(unmatched, is_immediate);
    if (!by_char.empty()) search_chars(b, value, by_char, unmatched);
    search_cases(b, b.call_c(Op::call_reading, switch_index_at, b.at_instruction({value}), types::fixnum), by_index,
                 unmatched);
    b.enter(unmatched);
  }
  take_case(b, no_match);
}

void build_case_target(Builder& b, Target target, Profile) { build_jump(b, target); }

void build_load_once(Builder& b, Dst to, Target target, ValueSite site) {
  if (b[site].is_false()) return b.exit();
  b.set(to, b.constant_at(site));
  build_jump(b, target);
}

void build_store_once(Builder& b, Src, ValueSite) { b.exit(ExitReason::handover); }

}  // namespace shinku::jit
