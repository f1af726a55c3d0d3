// Guards, branches and joins, and the states that exits need.
#include <algorithm>
#include <utility>

#include "jit/builder/builder.h"
#include "jit/passes/fold.h"
#include "runtime/modules/module.h"

namespace shinku::jit {

namespace {

constexpr uint32_t not_placed = UINT32_MAX;

// These have no cell to hold a shape, apart from some Floats.
bool is_told_by_type(uint32_t shape_id) { return shape_id < shapes::bignum; }

}  // namespace

FrameState* Builder::make_state(uint32_t pc, const BitSet& live, Node* replacement) {
  FrameState state{
      frame_->caller_state,
      frame_->function,
      pc,
      frame_->is_lambda,
      {frame_->context, frame_->env, frame_->passed_block, replacement ? replacement : constant(Value::undefined())}};
  live.for_each([&](size_t index) {
    state.registers.push_back(index);
    state.values.push_back(frame_->registers[index]);
  });
  return graph_.new_state(std::move(state));
}

FrameState* Builder::state_before() {
  FrameState*& state = frame_->state_at_checkpoint;
  if (!state) state = make_state(frame_->checkpoint, frame_->facts->live_before(frame_->checkpoint), nullptr);
  return state;
}

FrameState* Builder::state_during_call(Node* replacement) {
  return make_state(frame_->pc, frame_->facts->live_across(frame_->pc), replacement);
}

uint8_t Builder::failures() const {
  auto found = code_->tiers->failures.find({frame_->function, frame_->checkpoint});
  return found == code_->tiers->failures.end() ? 0 : found->second;
}

void Builder::exit(ExitReason reason) {
  Node* node = add(Op::exit, types::none);
  node->state = state_before();
  node->reason = reason;
  block_ = nullptr;
}

bool Builder::skip_as_unreached() {
  if (failures() > 0 || request_.includes_unreached) return false;
  exit();
  return true;
}

std::optional<bool> Builder::decide(const Condition& condition) const {
  std::optional<bool> holds;
  if (condition.test == Test::has_type) {
    auto known = known_types_.find(condition.inputs[0]);
    Type type = known == known_types_.end() ? condition.inputs[0]->type : known->second;
    if (!may_be(type, condition.immediate) || is_subtype(type, condition.immediate))
      holds = may_be(type, condition.immediate);
  } else if (condition.inputs.size() == 2) {
    Node probe{.op = Op::test, .test = condition.test, .inputs = condition.inputs};
    holds = fold_comparison(&probe);
  }
  return holds ? std::optional(*holds != condition.is_negated) : std::nullopt;
}

void Builder::guard(const Condition& condition, ExitReason reason) {
  if (std::optional<bool> holds = decide(condition)) return *holds ? void() : exit(reason);
  Node* node = add(Op::guard, types::none, condition.inputs, condition.immediate);
  node->test = condition.test;
  node->is_negated = condition.is_negated;
  node->state = state_before();
  node->reason = reason;
}

void Builder::require(const Condition& condition) {
  miss_ ? branch_to(*miss_, !condition) : guard(condition, ExitReason::speculation);
}

uint32_t Builder::certain_shape(const Node* value) const {
  for (uint32_t shape_id = shapes::fixnum; is_told_by_type(shape_id); shape_id += 2) {
    if (is_subtype(value->type, type_of_shape(shape_id))) return shape_id;
  }
  return 0;
}

uint32_t Builder::likely_shape(const Node* value) const {
  if (uint32_t certain = certain_shape(value)) return certain;
  if (value->is_constant()) return value_of(value).is_cell() ? shape_id_of(value_of(value)) : 0;
  auto found = likely_shapes_.find(value);
  return found == likely_shapes_.end() ? 0 : found->second;
}

void Builder::expect_shape(const Node* value, uint32_t shape_id) {
  earlier_shapes_.emplace_back(value, std::exchange(likely_shapes_[value], shape_id));
}

void Builder::require_shape(Node* value, uint32_t shape_id) {
  if (is_told_by_type(shape_id)) return require(has_type(value, type_of_shape(shape_id)));
  if (value->op == Op::block_to_proc && shape_id == shapes::proc) {
    require(has_type(value, types::object));
    Node* made = load(value->inputs[0], places::block_proc);
    select(
        has_type(made, types::false_value), [&] { return made; }, [&] { return require_shape(made, shape_id), made; });
    return;
  }
  constant(shape_at(shape_id).klass);  // The id is another class's once this one has died.
  require(has_type(value, types::cell));
  require({Test::has_shape, {value}, shape_id});
}

void Builder::require_any_shape(Node* value, const std::vector<uint32_t>& shape_ids) {
  std::vector<Case> cases;
  cases.reserve(shape_ids.size());
  if (std::ranges::none_of(shape_ids, is_told_by_type)) require(has_type(value, types::cell));
  for (uint32_t shape_id : shape_ids) cases.emplace_back([=, this] { return require_shape(value, shape_id), value; });
  choose(cases);
}

BasicBlock* Builder::start_block() {
  block_ = graph_.new_block();
  graph_.append_block(block_);
  return block_;
}

// The edge gets its place among the blocks when the join does.
void Builder::branch_to(Join& join, const Condition& condition, std::vector<Node*> values) {
  if (!block_) return;
  if (std::optional<bool> holds = decide(condition)) return *holds ? leave_to(join, std::move(values)) : void();
  Node* node = add(Op::branch, types::none, condition.inputs, condition.immediate);
  node->test = condition.test;
  node->is_negated = condition.is_negated;
  BasicBlock* from = block_;
  block_ = graph_.new_block();
  block_->index = not_placed;
  Graph::add_edge(from, block_);
  leave_to(join, std::move(values));
  Graph::add_edge(from, start_block());
}

void Builder::leave_to(Join& join, std::vector<Node*> values) {
  if (!block_) return;
  add(Op::jump, types::none);
  join.sources.push_back(std::exchange(block_, nullptr));
  join.values.push_back(std::move(values));
}

std::vector<Node*> Builder::enter(Join& join) {
  Join edges = std::exchange(join, {});
  if (edges.sources.empty()) return {};
  for (BasicBlock* source : edges.sources) {
    if (source->index == not_placed) graph_.append_block(source);
  }
  start_block();
  for (BasicBlock* source : edges.sources) Graph::add_edge(source, block_);
  std::vector<Node*> joined = edges.values[0];
  for (size_t index = 0; index < joined.size(); index++) {
    if (std::ranges::all_of(edges.values, [&](const auto& values) { return values[index] == joined[index]; })) continue;
    joined[index] = graph_.new_phi(block_, types::none, {});
    for (const std::vector<Node*>& values : edges.values) {
      joined[index]->inputs.push_back(values[index]);
      joined[index]->type |= values[index]->type;
    }
  }
  return joined;
}

Node* Builder::enter_with_result(Join& join) {
  std::vector<Node*> values = enter(join);
  return values.empty() ? nil() : values[0];
}

Node* Builder::choose(const std::vector<Case>& cases, const Case& fallback) {
  if (cases.size() == 1 && !fallback) return cases[0]();
  Join* outer = miss_;
  Join done;
  for (const Case& each : cases) {
    if (!block_) break;
    Join next;
    miss_ = &each == &cases.back() && !fallback ? outer : &next;
    // What one case learns of shapes does not hold in the others.
    size_t changes_before = earlier_shapes_.size();
    Node* result = each();
    for (; earlier_shapes_.size() > changes_before; earlier_shapes_.pop_back())
      likely_shapes_[earlier_shapes_.back().first] = earlier_shapes_.back().second;
    leave_to(done, {result});
    enter(next);
  }
  miss_ = outer;
  if (block_ && fallback) {
    Node* result = fallback();
    leave_to(done, {result});
  } else if (block_) {
    miss_ ? leave_to(*miss_) : exit();
  }
  return enter_with_result(done);
}

bool Builder::is_in_loop() const {
  for (const Activation* each = frame_; each; each = each->caller) {
    if (!each->loop_headers.empty()) return true;
  }
  return false;
}

Node* Builder::usually(const Case& usual, const Case& otherwise) {
  return choose({usual}, failures() == 0 && is_in_loop() ? Case() : otherwise);
}

Node* Builder::select(const Condition& condition, const Case& if_true, const Case& if_false) {
  Join otherwise;
  Join done;
  branch_to(otherwise, !condition);
  if (block_) leave_to(done, {if_true()});
  enter(otherwise);
  if (block_) leave_to(done, {if_false()});
  return enter_with_result(done);
}

}  // namespace shinku::jit
