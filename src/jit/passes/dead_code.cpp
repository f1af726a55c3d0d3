#include "jit/ir/graph.h"
#include "jit/passes/passes.h"

namespace shinku::jit {

void remove_dead_code(Graph& graph) {
  std::vector<bool> is_live(graph.node_count());
  std::vector<Node*> pending;
  auto mark = [&](Node* node) {
    if (is_live[node->id] || node->is_removed) return;
    is_live[node->id] = true;
    pending.push_back(node);
  };
  // Converting NaN to an Integer must raise, even if nothing uses the result.
  for (const BasicBlock* block : graph.blocks) {
    for (Node* node : block->nodes) {
      if (node->effect() >= Effect::writes || node->op == Op::float_to_fixnum) mark(node);
    }
  }
  while (!pending.empty()) {
    Node* node = pending.back();
    pending.pop_back();
    for (Node* input : node->inputs) mark(input);
    node->for_each_exit_value(mark);
  }
  auto is_dead = [&](const Node* node) { return !is_live[node->id]; };
  for (BasicBlock* block : graph.blocks) {
    std::erase_if(block->phis, is_dead);
    std::erase_if(block->nodes, is_dead);
  }
}

}  // namespace shinku::jit
