#include "jit/builder/builder.h"

#include <algorithm>
#include <utility>

#include "jit/passes/fold.h"
#include "runtime/modules/module.h"

namespace shinku::jit {

Node* Builder::constant_at(ValueSite site) {
  Value value = (*this)[site];
  if (value.is_cell() || opcode_at(instruction()) == Opcode::load_once)
    record(StepKind::site, {frame->function}, frame->pc);
  return constant(value);
}

std::vector<Node*> Builder::at_instruction(std::initializer_list<Node*> rest) {
  std::vector<Node*> inputs{constant(frame->function),
                            address(explained(instruction(), StepKind::instruction, {frame->function}, frame->pc))};
  inputs.insert(inputs.end(), rest);
  return inputs;
}

FrameState* Builder::make_state(uint32_t pc, const BitSet& live, Node* replacement) {
  FrameState state{
      frame->caller_state,
      frame->function,
      pc,
      frame->is_lambda,
      {frame->context, frame->env, frame->passed_block, replacement ? replacement : constant(Value::undefined())}};
  live.for_each([&](size_t index) {
    state.registers.push_back(index);
    state.values.push_back(frame->registers[index]);
  });
  return graph.new_state(std::move(state));
}

FrameState* Builder::state_before() {
  FrameState*& state = frame->state_at_checkpoint;
  if (!state) state = make_state(frame->checkpoint, frame->facts->live_before(frame->checkpoint), nullptr);
  return state;
}

FrameState* Builder::state_during_call(Node* replacement) {
  return make_state(frame->pc, frame->facts->live_across(frame->pc), replacement);
}

uint8_t Builder::failures() const {
  auto found = code->tiers->failures.find(key_of({frame->function, frame->checkpoint}));
  return found == code->tiers->failures.end() ? 0 : found->second;
}

void Builder::exit(ExitReason reason) {
  Node* node = end_block(Op::exit);
  node->state = state_before();
  node->reason = reason;
}

bool Builder::skip_as_unreached() {
  if (failures() > 0 || request.includes_unreached) return false;
  exit();
  return true;
}

void Builder::guard(const Condition& condition, ExitReason reason) {
  if (std::optional<bool> holds = decide(condition)) {
    if (!*holds) exit(reason);
    return;
  }
  Node* node = add(Op::guard, types::none, condition.inputs, condition.immediate);
  node->test = condition.test;
  node->is_negated = condition.is_negated;
  node->state = state_before();
  node->reason = reason;
}

void Builder::require(const Condition& condition) {
  if (miss_) return branch_to(*miss_, !condition);
  guard(condition, ExitReason::speculation);
}

Node* Builder::require_type(Node* value, Type type) {
  require(has_type(value, type));
  return value;
}

Node* Builder::require_shape(Node* value, uint32_t shape_id) {
  if (is_told_by_type(shape_id)) return require_type(value, type_of_shape(shape_id));
  if (value->op == Op::block_to_proc && shape_id == shapes::proc) {
    require(has_type(value, types::object));
    Node* made = load(value->inputs[0], places::block_proc);
    select(
        has_type(made, types::false_value), [&] { return made; }, [&] { return require_shape(made, shape_id); });
    return value;
  }
  constant(shape_at(shape_id).klass);  // The id is another class's once this one has died.
  require(has_type(value, types::cell));
  require({Test::has_shape, {value}, shape_id});
  return value;
}

void Builder::require_any_shape(Node* value, const std::vector<uint32_t>& shape_ids) {
  std::vector<Case> cases;
  cases.reserve(shape_ids.size());
  if (std::ranges::none_of(shape_ids, is_told_by_type)) require(has_type(value, types::cell));
  for (uint32_t shape_id : shape_ids) cases.emplace_back([=, this] { return require_shape(value, shape_id); });
  choose(cases);
}

Node* Builder::choose(const std::vector<Case>& cases, const Case& fallback) {
  if (cases.size() == 1 && !fallback) return cases[0]();
  Join* outer = miss_;
  Join done;
  for (const Case& each : cases) {
    if (!is_reachable()) break;
    Join next;
    miss_ = &each == &cases.back() && !fallback ? outer : &next;
    size_t mark = hints.shape_mark();
    Node* result = each();
    hints.forget_shapes_since(mark);
    leave_to(done, {result});
    enter(next);
  }
  miss_ = outer;
  if (is_reachable() && fallback) {
    Node* result = fallback();
    leave_to(done, {result});
  } else if (miss_) {
    leave_to(*miss_);
  } else if (is_reachable()) {
    exit();
  }
  return enter_with_result(done);
}

bool Builder::is_in_loop() const {
  for (const Activation* each = frame; each; each = each->caller) {
    if (!each->loop_headers.empty()) return true;
  }
  return false;
}

Node* Builder::usually(const Case& usual, const Case& otherwise) {
  return choose({usual}, failures() == 0 && is_in_loop() ? Case() : otherwise);
}

Node* Builder::add_checked(Op op, Type type, std::vector<Node*> inputs, int64_t immediate) {
  size_t fresh_id = graph.node_count();
  Node* node = add(op, type, std::move(inputs), immediate);
  if (node->id == fresh_id) node->state = state_before();
  return node;
}

Node* Builder::add_call(Op op, uintptr_t target, std::vector<Node*> inputs, Type type, size_t slot_count,
                        Node* replacement) {
  Node* node = add(op, type, std::move(inputs), static_cast<int64_t>(target));
  node->size = slot_count;
  if (node->effect() != Effect::calls) return node;
  node->is_counted = inliner.take_missed_chance();
  effect_count++;
  node->state = state_during_call(replacement);
  unwinder.follow_unwinding(node);
  return node;
}

}  // namespace shinku::jit
