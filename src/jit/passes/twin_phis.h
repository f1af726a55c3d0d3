#pragma once

#include <algorithm>

#include "jit/ir/graph.h"

namespace shinku::jit {

// Finds the Floats that are held twice past an edge. Unboxed, each holder would get a box of its own, if only at an
// exit.
class Twins {
 public:
  explicit Twins(const Graph& graph) : last_blocks_(graph.node_count()) {
    for (const BasicBlock* block : graph.blocks) {
      for (const Node* node : block->nodes) {
        node->for_each_exit_value([&](const Node* value) { last_blocks_[value->id] = block->index; });
      }
      for (const BasicBlock* next : block->successors) {
        for (const Node* phi : next->phis) last_blocks_[phi->inputs[next->predecessor_index(block)]->id] = block->index;
      }
    }
  }

  // Whether the Float that the phi takes on this edge lives on beside it, or goes to another phi too.
  [[nodiscard]] bool has_twin(const Node* phi, size_t index) const {
    const Node* input = phi->inputs[index];
    if (!may_be(input->type, types::boxed_float)) return false;
    uint32_t merge = phi->block->index;
    if (input->block && input->block->index < merge && last_blocks_[input->id] >= merge) return true;
    return std::ranges::any_of(phi->block->phis,
                               [&](const Node* other) { return other != phi && other->inputs[index] == input; });
  }

 private:
  std::vector<uint32_t> last_blocks_;  // For each value, the index of the last block that holds it.
};

}  // namespace shinku::jit
