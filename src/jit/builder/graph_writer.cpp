#include "jit/builder/graph_writer.h"

#include <algorithm>
#include <utility>

#include "jit/passes/fold.h"
#include "runtime/modules/watchpoint.h"

namespace shinku::jit {

namespace {

constexpr uint32_t not_placed = UINT32_MAX;

}  // namespace

Type type_of_value(Value value) {
  if (!value.is_cell()) return type_of_bits(value.bits());
  return value.is<String>()  ? types::string
         : value.is<Array>() ? types::array
         : value.is_float()  ? types::boxed_float
                             : types::object;
}

std::optional<bool> GraphWriter::decide(const Condition& condition) const {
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

BasicBlock* GraphWriter::start_block() {
  block_ = graph.new_block();
  graph.append_block(block_);
  return block_;
}

Node* GraphWriter::end_block(Op op, std::vector<Node*> inputs) {
  Node* node = add(op, types::none, std::move(inputs));
  block_ = nullptr;
  return node;
}

void GraphWriter::jump_back_to(BasicBlock* header) {
  Graph::add_edge(block_, header);
  end_block(Op::jump);
}

// The edge gets its place among the blocks when the join does.
void GraphWriter::branch_to(Join& join, const Condition& condition, std::vector<Node*> values) {
  if (!block_) return;
  if (std::optional<bool> holds = decide(condition)) {
    if (*holds) leave_to(join, std::move(values));
    return;
  }
  Node* node = add(Op::branch, types::none, condition.inputs, condition.immediate);
  node->test = condition.test;
  node->is_negated = condition.is_negated;
  BasicBlock* from = block_;
  block_ = graph.new_block();
  block_->index = not_placed;
  Graph::add_edge(from, block_);
  leave_to(join, std::move(values));
  Graph::add_edge(from, start_block());
}

void GraphWriter::leave_to(Join& join, std::vector<Node*> values) {
  if (!block_) return;
  add(Op::jump, types::none);
  join.sources.push_back(std::exchange(block_, nullptr));
  join.values.push_back(std::move(values));
}

std::vector<Node*> GraphWriter::enter(Join& join) {
  Join edges = std::exchange(join, {});
  if (edges.sources.empty()) return {};
  for (BasicBlock* source : edges.sources) {
    if (source->index == not_placed) graph.append_block(source);
  }
  start_block();
  for (BasicBlock* source : edges.sources) Graph::add_edge(source, block_);
  std::vector<Node*> joined = edges.values[0];
  for (size_t index = 0; index < joined.size(); index++) {
    if (std::ranges::all_of(edges.values, [&](const auto& values) { return values[index] == joined[index]; })) continue;
    joined[index] = graph.new_phi(block_, types::none, {});
    for (const std::vector<Node*>& values : edges.values) {
      joined[index]->inputs.push_back(values[index]);
      joined[index]->type |= values[index]->type;
    }
  }
  return joined;
}

Node* GraphWriter::enter_with_result(Join& join) {
  std::vector<Node*> values = enter(join);
  return values.empty() ? nil() : values[0];
}

Node* GraphWriter::select(const Condition& condition, const Case& if_true, const Case& if_false) {
  Join otherwise;
  Join done;
  branch_to(otherwise, !condition);
  if (block_) leave_to(done, {if_true()});
  enter(otherwise);
  if (block_) leave_to(done, {if_false()});
  return enter_with_result(done);
}

Function* GraphWriter::function_of_block(const Node* block) const {
  if (block->is_constant()) return value_of(block).is_cell() ? value_of(block).as<Block>()->function() : nullptr;
  auto code = fixed_fields_.find({block, places::block_code.offset});
  return code == fixed_fields_.end() ? nullptr : value_of(code->second).as<Function>();
}

Node* GraphWriter::text_of(Node* string) const {
  return string->op == Op::copy_literal && string->id >= latest_change_ ? string->inputs[0] : string;
}

Node* GraphWriter::add(Op op, Type type, std::vector<Node*> inputs, int64_t immediate) {
  Node* node = graph.new_node(op, type, std::move(inputs), immediate);
  if (!block_) return node;
  if (op == Op::call_writing || op == Op::store_byte || node->effect() == Effect::calls) note_change();
  if (Node* folded = node->effect() == Effect::pure ? fold_value(graph, node) : nullptr) return folded;
  node->block = block_;
  block_->nodes.push_back(node);
  return node;
}

Node* GraphWriter::constant(Value value) {
  size_t fresh_id = graph.node_count();
  Node* node = graph.constant(value.bits(), type_of_value(value));
  if (node->id != fresh_id) return node;
  code->keep(value);
  if (recorder) recorder->note_constant(value);
  return node;
}

void GraphWriter::depend_on(Watchpoint* watchpoint) {
  if (!dependencies_.try_emplace(watchpoint).second) return;
  code->depend_on(watchpoint);
  if (recorder) recorder->note_dependency(watchpoint);
}

Node* GraphWriter::test(const Condition& condition) {
  if (std::optional<bool> outcome = decide(condition)) return graph.boolean(*outcome);
  Node* node = add(Op::test, types::boolean, condition.inputs, condition.immediate);
  node->test = condition.test;
  node->is_negated = condition.is_negated;
  return node;
}

Node* GraphWriter::load(Node* object, Place place) {
  return add(Op::load, places::type_at(place), {object}, std::bit_cast<int64_t>(place));
}

void GraphWriter::store(Node* object, Place place, Node* value) {
  add(Op::store, types::none, {object, value}, std::bit_cast<int64_t>(place));
}

Node* GraphWriter::fixed_field(Node* object, Place place, Type type) {
  if (auto known = fixed_fields_.find({object, place.offset}); known != fixed_fields_.end()) return known->second;
  if (object->is_constant() && value_of(object).is_cell()) {
    record(StepKind::field, {value_of(object)}, place.offset);
    return constant(*reinterpret_cast<const Value*>(std::bit_cast<const char*>(object->immediate) + place.offset));
  }
  return add(Op::load_fixed, type, {object}, std::bit_cast<int64_t>(place));
}

void GraphWriter::set_fixed_field(Node* object, Place place, Node* value) {
  assume_fixed_field(object, place, value);
  store(object, place, value);
}

}  // namespace shinku::jit
