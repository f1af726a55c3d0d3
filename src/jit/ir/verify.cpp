// Checks the invariants that graph.h states.
#include <algorithm>

#include "jit/ir/graph.h"

namespace shinku::jit {

namespace {

class Verifier {
 public:
  explicit Verifier(const Graph& graph) : is_defined_(graph.node_count()) {}

  const char* check_block(const BasicBlock* block) {
    if (block->nodes.empty() || block->terminator()->effect() != Effect::ends) return "no terminator";
    Op last = block->terminator()->op;
    if (block->successors.size() != (last == Op::branch ? 2U : last == Op::jump ? 1U : 0U)) return "wrong successors";
    for (const Node* phi : block->phis) {
      if (phi->block != block || phi->inputs.size() != block->predecessors.size()) return "malformed phi";
      is_defined_[phi->id] = true;
    }
    for (const Node* node : block->nodes) {
      if (const char* problem = check_node(node, block)) return problem;
      is_defined_[node->id] = true;
    }
    for (const BasicBlock* successor : block->successors) {
      if (const char* problem = check_edge(block, successor)) return problem;
    }
    return nullptr;
  }

 private:
  [[nodiscard]] bool is_available(const Node* value, const BasicBlock* block) const {
    return value->is_constant() || (is_defined_[value->id] && value->has_result() && value->block->dominates(block));
  }

  const char* check_node(const Node* node, const BasicBlock* block) const {
    if (node->block != block || (node->effect() == Effect::ends) != (node == block->terminator())) return "stray node";
    bool needs_state = node->effect() == Effect::calls || node->op == Op::guard || node->op == Op::exit ||
                       node->op == Op::claim || node->op == Op::store_byte;
    if (needs_state && !node->state) return "no state";
    for (const Node* input : node->inputs) {
      if (!is_available(input, block)) return "an input is not available";
    }
    bool is_whole = true;
    node->for_each_exit_value([&](const Node* value) {
      auto describes = [value](const Snapshot* snapshot) { return snapshot->object == value; };
      is_whole &= value->is_removed ? std::ranges::any_of(node->snapshots, describes) : is_available(value, block);
    });
    return is_whole ? nullptr : "an exit's value is not available";
  }

  const char* check_edge(const BasicBlock* from, const BasicBlock* to) const {
    size_t index = to->predecessor_index(from);
    if (index == to->predecessors.size()) return "one-sided edge";
    if (from->successors.size() > 1 && to->predecessors.size() > 1) return "critical edge";
    if (to->index <= from->index && (index != 1 || !to->is_loop_header() || !to->dominates(from))) return "bad loop";
    for (const Node* phi : to->phis) {
      if (index >= phi->inputs.size() || !is_available(phi->inputs[index], from))
        return "a phi's input is not available";
      if (phi->is_double() != phi->inputs[index]->is_double()) return "a phi mixes doubles and words";
    }
    return nullptr;
  }

  std::vector<bool> is_defined_;
};

}  // namespace

std::string verify_graph(const Graph& graph) {
  Verifier verifier(graph);
  for (const BasicBlock* block : graph.blocks) {
    if (const char* problem = verifier.check_block(block)) return "b" + std::to_string(block->index) + ": " + problem;
  }
  return {};
}

}  // namespace shinku::jit
