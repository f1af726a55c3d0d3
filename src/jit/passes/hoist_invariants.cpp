// Peeling leaves two kinds of invariant in a loop: those of a loop that holds other loops, and those of a path that not
// every iteration takes. This moves them ahead of the loop, which is a bet that each guard holds there already.
//
// No edge ties a load to the tests that make it safe. So nothing moves that reads a value which the loop still tests.
#include <algorithm>

#include "jit/ir/graph.h"
#include "jit/passes/passes.h"

namespace shinku::jit {

namespace {

bool is_marker(const Node* node) { return node->test == Test::before_loop; }

// Null unless one comes just before the loop.
const Node* marker_of(const BasicBlock* header) {
  const std::vector<Node*>& before = header->predecessors[0]->nodes;
  return before.size() > 1 && is_marker(before.end()[-2]) ? before.end()[-2] : nullptr;
}

// What else has instance variables is a buffer, whose size only its owner's shape tells.
std::vector<bool> find_objects_with_shapes(const Graph& graph) {
  std::vector<bool> has_shape(graph.node_count());
  for (const BasicBlock* block : graph.blocks) {
    for (const Node* node : block->nodes) {
      if (names_shape(node->test)) has_shape[node->inputs[0]->id] = true;
    }
  }
  return has_shape;
}

class Hoister {
 public:
  Hoister(const Graph& graph, BasicBlock* header, const std::vector<bool>& has_shape)
      : header_(header), has_shape_(has_shape), is_tested_(graph.node_count()) {
    for (size_t index = header->index; index <= header->predecessors[1]->index; index++) {
      if (graph.blocks[index]->is_in_loop(header)) body_.push_back(graph.blocks[index]);
    }
  }

  // True if it has moved anything.
  bool run(const Node* marker) {
    for (const BasicBlock* block : body_) std::ranges::for_each(block->nodes, [this](Node* node) { survey(node); });
    size_t count = 0;
    for (BasicBlock* block : body_)
      count += std::erase_if(block->nodes, [&](Node* node) { return try_hoisting(node, marker); });
    return count != 0;
  }

 private:
  void note_test(const Node* node) {
    for (const Node* input : node->inputs) {
      if (!input->is_constant() || node->test >= Test::has_shape || node->op == Op::claim) is_tested_[input->id] = true;
      if (input->op == Op::load && input->place().kind >= Place::Kind::shape) is_tested_[input->inputs[0]->id] = true;
    }
  }

  void survey(const Node* node) {
    if (node->op == Op::branch || node->op == Op::test || node->op == Op::claim) note_test(node);
    bool fills_new_object =
        node->op == Op::store && node->inputs[0]->is_allocation() && node->inputs[0]->block->is_in_loop(header_);
    if (node->effect() >= Effect::writes && node->test == Test::none && !fills_new_object) writes_.push_back(node);
  }

  [[nodiscard]] bool stays_the_same(Place place) const {
    return std::ranges::none_of(writes_, [place](const Node* write) { return write->may_write(place); });
  }

  [[nodiscard]] bool is_invariant(const Node* node) const {
    auto is_settled = [this](const Node* input) {
      return !is_tested_[input->id] && (input->is_constant() || !input->block->is_in_loop(header_));
    };
    if ((node->op != Op::guard && node->op != Op::load) || !std::ranges::all_of(node->inputs, is_settled)) return false;
    if (node->op == Op::guard)
      return names_shape(node->test) ? stays_the_same(shape_place) : node->test < Test::has_shape;
    Place::Kind kind = node->place().kind;
    bool is_safe = kind == Place::Kind::ivar ? has_shape_[node->inputs[0]->id] : kind >= Place::Kind::array_data;
    return is_safe && stays_the_same(node->place());
  }

  bool try_hoisting(Node* node, const Node* marker) {
    bool moves = is_invariant(node) && node->reason == ExitReason::speculation;
    if (moves) header_->predecessors[0]->add_before_terminator(node);
    if (node->op != Op::guard) return moves;
    if (moves) {
      node->state = marker->state;
      node->snapshots = marker->snapshots;
    } else if (node->test == Test::has_type || node->test == Test::equal || node->test >= Test::has_shape) {
      note_test(node);
    }
    return moves;
  }

  BasicBlock* header_;
  const std::vector<bool>& has_shape_;
  std::vector<bool> is_tested_;
  std::vector<BasicBlock*> body_;
  std::vector<const Node*> writes_;
};

}  // namespace

void hoist_invariants(Graph& graph) {
  std::vector<bool> has_shape = find_objects_with_shapes(graph);
  bool has_moved = false;
  // Inner loops go first, so that what leaves them may leave the outer ones too.
  for (size_t index = graph.blocks.size(); index-- > 0;) {
    BasicBlock* header = graph.blocks[index];
    const Node* marker = header->is_loop_header() ? marker_of(header) : nullptr;
    if (marker) has_moved |= Hoister(graph, header, has_shape).run(marker);
  }
  for (BasicBlock* block : graph.blocks) std::erase_if(block->nodes, is_marker);
  if (!has_moved) return;
  eliminate_loads(graph);
  remove_trivial_phis(graph);
}

}  // namespace shinku::jit
