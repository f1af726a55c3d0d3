// Entering a function, the walk through it, and its control flow.
#include "jit/builder/builder.h"

#include <algorithm>
#include <utility>

#include "interpreter/operations.h"
#include "jit/reports.h"
#include "runtime/parallel/turns.h"

namespace shinku::jit {

namespace {

constexpr size_t most_peeled_instructions = 400;
constexpr size_t most_peeled_depth = 2;
// A FrameRecord has room for these.
constexpr size_t most_variables = 2000;
constexpr size_t most_code_units = 1 << 24;
constexpr size_t longest_linear_search = 3;

}  // namespace

bool can_compile(const Function* function) {
  return function->env_slot_count <= most_variables && function->register_count <= most_variables &&
         function->image->code.size() <= most_code_units;
}

void build_graph(Graph& graph, const BuildRequest& request) { Builder(graph, request).build(); }

Builder::Builder(Graph& graph, const BuildRequest& request) : graph_(graph), request_(request), code_(request.code) {}

const BytecodeFacts& Builder::facts_of(Function* function) {
  if (!function->sites) prepare_sites(function);
  constant(function);
  return facts_.try_emplace(function, function).first->second;
}

void Builder::begin_activation(Activation& activation) {
  frame_ = &activation;
  graph_.walks_objects |= activation.function->walks_objects();
  activation.facts = &facts_of(activation.function);
  activation.registers.resize(activation.function->register_count, nil());
}

void Builder::wipe_words(Node* address, size_t first, size_t count) {
  for (size_t word = first; word < first + count; word++) {
    store(address, places::at(Place::Kind::global, word * sizeof(Value)), nil());
  }
}

void Builder::enter_by_call(Activation& root) {
  Node* slots = add(Op::parameter, types::raw_word, {}, 0);
  Node* callee = add(Op::parameter, types::object, {}, 2);
  root.passed_block = add(Op::parameter, types::object | (request_.block ? types::none : types::false_value), {}, 3);
  bool is_method = code_->expected_callee == Graph::Callee::method;
  root.context = is_method ? callee : fixed_field(callee, places::block_context);
  root.env = is_method ? no_block() : fixed_field(callee, places::block_env);
  for (size_t index = 0; index <= root.function->image->parameters.registers(); index++) {
    root.registers[index] = fixed_field(slots, places::fixed(index * sizeof(Value)));
  }
  if (root.function->walks_objects()) wipe_words(slots, 1, root.function->image->parameters.registers());
  graph_.expected_call = bound_call_of(root.function);
  graph_.expected_callee = code_->expected_callee;
  if (root.function->has_env()) open_env();
}

void Builder::enter_at_loop(Activation& root) {
  Node* frame = add(Op::parameter, types::raw_word, {}, 0);
  root.context = fixed_field(frame, places::fixed(offsetof(Frame, context)));
  root.env = fixed_field(frame, places::fixed(offsetof(Frame, env)));
  root.passed_block =
      fixed_field(frame, places::fixed(offsetof(Frame, passed_block)), request_.block ? types::object : types::any);
  root.next_pc = code_->entry_pc;
  root.facts->live_before(root.next_pc).for_each([&](size_t index) {
    root.registers[index] = fixed_field(frame, places::fixed(sizeof(Frame) + index * sizeof(Value)));
  });
  // They would go stale.
  size_t first_word = sizeof(Frame) / sizeof(Value) + 1;
  wipe_words(frame, first_word, root.function->register_count - 1);
  graph_.is_loop_entry = true;
}

void Builder::build() {
  graph_.claims_objects = !serial_watchpoint();
  Activation& root = activations_.emplace_back(Activation{code_->function});
  root.is_lambda = code_->expected_callee == Graph::Callee::lambda;
  begin_activation(root);
  start_block();
  code_->entry_pc == by_call ? enter_by_call(root) : enter_at_loop(root);
  if (request_.block) fixed_fields_[{root.passed_block, places::block_code.offset}] = constant(request_.block);
  walk();
}

std::vector<Node*> Builder::at_instruction(std::initializer_list<Node*> rest) {
  std::vector<Node*> inputs{constant(frame_->function), address(instruction())};
  inputs.insert(inputs.end(), rest);
  return inputs;
}

void Builder::enter_label() {
  auto label = frame_->labels.find(frame_->pc);
  if (label == frame_->labels.end()) return;
  jump_to(frame_->pc);
  std::vector<Node*> joined = enter(label->second);
  if (block_) frame_->registers = std::move(joined);
  frame_->labels.erase(label);
}

std::vector<Node*> Builder::registers_live_at(const Activation& activation, uint32_t pc) {
  std::vector<Node*> values(activation.registers.size(), nil());
  activation.facts->live_before(pc).for_each([&](size_t index) { values[index] = activation.registers[index]; });
  return values;
}

void Builder::walk() {
  Activation& frame = *frame_;
  bool follows_block = false;
  uint32_t caller_origin = graph_.origin;
  while ((frame.pc = frame.next_pc) < frame.function->image->code.size()) {
    frame.next_pc += info_at(instruction()).length;
    if (graph_.records_origins) {
      graph_.origins.push_back({frame.function, frame.pc, caller_origin});
      graph_.origin = graph_.origins.size();
    }
    enter_label();
    if (block_ && !follows_block) open_loops(std::exchange(frame.restarted_loop, UINT32_MAX));
    if (!follows_block) {
      frame.checkpoint = frame.pc;
      frame.state_at_checkpoint = nullptr;
    }
    follows_block = block_ && opcode_at(instruction()) == Opcode::make_block;
    constexpr size_t forced_exit_spacing = 5;
    if (block_ && options.stress && graph_.node_count() % forced_exit_spacing == 0)
      guard({Test::no_exit_forced}, ExitReason::handover);
    if (block_ || opcode_at(instruction()) == Opcode::loop) build_instruction();
  }
  graph_.origin = caller_origin;
}

void Builder::build_instruction() {
  switch (opcode_at(instruction())) {
#define BUILD(name, handler, ...) \
  case Opcode::name:              \
    return Decoder<void(__VA_ARGS__)>::apply(instruction(), [this](auto... operands) { handler(operands...); });
#define INSTRUCTION(name, flow, ...) BUILD(name, build_##name, __VA_ARGS__)
#define OPERATOR_INSTRUCTION(name, family, op, flow, ...) BUILD(name, build_##family<Operator::op>, __VA_ARGS__)
#include "bytecode/instructions.def"
#undef BUILD
  }
}

// After a first iteration outside the loop, the passes know the types of its variables and what never changes.
bool Builder::is_worth_peeling(BytecodeFacts::Loop loop) {
  BytecodeFacts::Extent body = BytecodeFacts::extent_of(frame_->function, loop.header, loop.back_edge);
  if (body.has_loop || body.has_block || peeled_depth_ >= most_peeled_depth) return false;
  Function* block = body.yields ? function_of_block(method_block()) : nullptr;
  BytecodeFacts::Extent inner = block ? extent_of(block) : BytecodeFacts::Extent{};
  return !inner.has_loop && !inner.has_block &&
         body.instruction_count + inner.instruction_count <= most_peeled_instructions;
}

// Those that start here and end no later than this.
void Builder::open_loops(uint32_t last_back_edge) {
  for (BytecodeFacts::Loop loop : frame_->facts->loops) {
    if (loop.header != frame_->pc || loop.back_edge > last_back_edge || frame_->loop_headers.contains(loop.back_edge))
      continue;
    bool wants_peeling = loop.back_edge != last_back_edge && is_worth_peeling(loop);
    frame_->wants_peeling = !request_.is_thorough && (wants_peeling || loop.back_edge == last_back_edge);
    if (wants_peeling && request_.is_thorough) {
      frame_->loop_headers[loop.back_edge] = nullptr;
      frame_->peeling_start = graph_.node_count();
      frame_->is_peeled = true;
      peeled_depth_++;
      continue;
    }
    Join entry;
    leave_to(entry);
    enter(entry);
    frame_->loop_headers[loop.back_edge] = block_;
    frame_->facts->assigned_in(loop).for_each([&](size_t index) {
      if (!frame_->facts->live_before(loop.header).has(index)) return;
      frame_->registers[index] = graph_.new_phi(block_, types::any, {frame_->registers[index]});
      frame_->registers[index]->immediate = static_cast<int64_t>(index);
    });
  }
}

// A loop that has no header yet was peeled, or entered in the middle. The walk then goes back and builds it.
void Builder::build_loop(Target header) {
  uint32_t back_edge = frame_->pc;
  auto found = frame_->loop_headers.extract(back_edge);
  BasicBlock* header_block = found ? found.mapped() : nullptr;
  if (block_ && !header_block) {
    if (found) peeled_nodes_ += graph_.node_count() - frame_->peeling_start;
    frame_->next_pc = back_edge + header.offset;
    frame_->restarted_loop = back_edge;
    return;
  }
  if (std::exchange(frame_->is_peeled, false)) peeled_depth_--;
  if (block_) guard({Test::no_poll_due, {}, describe_poll()}, ExitReason::handover);
  if (std::exchange(frame_->wants_peeling, false) && block_) block_->nodes.back()->is_counted = true;
  if (!header_block) return;
  for (Node* phi : header_block->phis) {
    Node* value = frame_->registers[std::exchange(phi->immediate, 0)];
    if (block_) phi->inputs.push_back(value);
  }
  if (!block_) return;
  add(Op::jump, types::none);
  Graph::add_edge(std::exchange(block_, nullptr), header_block);
}

void Builder::build_jump(Target target) { jump_to(frame_->pc + target.offset); }

// With may_exit, nothing has happened yet that the interpreter could not do again.
void Builder::branch(const Condition& condition, Target target, Profile seen, bool may_exit) {
  uint8_t ways = (*this)[seen] & (profile::taken | profile::not_taken);
  if (may_exit && !decide(condition) && failures() == 0 && !request_.includes_unreached) {
    if (ways == 0) return exit();
    if (ways == profile::not_taken) return guard(!condition, ExitReason::speculation);
    if (ways == profile::taken) {
      guard(condition, ExitReason::speculation);
      return build_jump(target);
    }
  }
  uint32_t destination = frame_->pc + target.offset;
  branch_to(frame_->labels[destination], condition, registers_live_at(*frame_, destination));
}

void Builder::build_branch_truthy(Src value, Small sense, Target target, Profile seen) {
  Condition truthy = has_type((*this)[value], types::truthy);
  branch(sense.value != 0 ? truthy : !truthy, target, seen);
}

void Builder::build_branch_immediate(Src value, Imm bits, Small sense, Target target, Profile seen) {
  Node* wanted = constant(Value::from_bits(bits.value));
  Condition matches =
      wanted->type == types::fixnum ? is_equal((*this)[value], wanted) : has_type((*this)[value], wanted->type);
  branch(sense.value != 0 ? matches : !matches, target, seen);
}

void Builder::take_case(uint32_t index) {
  uint32_t pc = frame_->next_pc + index * info_of(Opcode::case_target).length;
  const Code* entry = frame_->function->code + pc;
  bool is_entry = index <= static_cast<uint32_t>(find_operand<Imm>(instruction())->value);
  bool is_reached = is_entry ? (*this)[*find_operand<Profile>(entry)] != 0
                             : ((*this)[*find_operand<Profile>(instruction())] & profile::not_taken) != 0;
  if (!block_ || (!is_reached && !request_.includes_unreached && failures() < 2)) return exit();
  jump_to(is_entry ? pc + find_operand<Target>(entry)->offset : pc);
}

// The cases are in the order of their keys' bits.
void Builder::search_cases(Node* value, std::span<const std::pair<Node*, uint32_t>> cases, Join& unmatched) {
  Join rest;
  if (cases.size() > longest_linear_search) {
    size_t half = cases.size() / 2;
    branch_to(rest, !is_less(value, cases[half].first));
    search_cases(value, cases.first(half), unmatched);
    enter(rest);
    return search_cases(value, cases.subspan(half), unmatched);
  }
  for (auto [key, index] : cases) {
    branch_to(rest, !is_equal(value, key));
    take_case(index);
    enter(rest);
  }
  leave_to(unmatched);
}

void Builder::build_switch_literal(Src operand, Imm count, LiteralIndex literal, ValueSite, Profile seen) {
  uint32_t no_match = count.value;
  if (!uses_fast_paths(Operator::case_equal))
    return jump_to(frame_->next_pc + (no_match + 1) * info_of(Opcode::case_target).length);
  if ((*this)[seen] == 0 && skip_as_unreached()) return;
  Node* value = (*this)[operand];
  Values keys = value_of(constant(frame_->function->unit->literal(literal.index))).as<Array>()->elements();
  std::vector<std::pair<Node*, uint32_t>> by_bits;
  std::vector<std::pair<Node*, uint32_t>> by_index{{fixnum(no_match + 1), no_match + 1}};
  for (uint32_t index = 0; index < no_match; index++) {
    keys[index].is_cell() ? by_index.emplace_back(fixnum(index), index)
                          : by_bits.emplace_back(constant(keys[index]), index);
  }
  for (auto* cases : {&by_bits, &by_index})
    std::ranges::sort(*cases, {}, [](const auto& each) { return each.first->immediate; });
  Join unmatched;
  search_cases(value, by_bits, unmatched);
  enter(unmatched);
  Condition is_immediate = !has_type(value, types::cell | types::flonum);
  if (((*this)[seen] & profile::mixed) == 0 && failures() < 2) {
    guard(is_immediate, ExitReason::speculation);
  } else {
    branch_to(unmatched, is_immediate);
    search_cases(call_c(Op::call_reading, switch_index_at, at_instruction({value}), types::fixnum), by_index,
                 unmatched);
    enter(unmatched);
  }
  take_case(no_match);
}

void Builder::build_case_target(Target target, Profile) { build_jump(target); }

void Builder::build_load_once(Dst to, Target target, ValueSite site) {
  if ((*this)[site].is_false()) return exit();
  set(to, constant((*this)[site]));
  build_jump(target);
}

void Builder::build_store_once(Src, ValueSite) { exit(ExitReason::handover); }

}  // namespace shinku::jit
