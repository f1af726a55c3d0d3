#include "jit/registers/liveness.h"

namespace shinku::jit {

Liveness find_liveness(const Graph& graph) {
  std::vector<BitSet> empty(graph.blocks.size(), BitSet(graph.node_count()));
  Liveness result{empty, std::move(empty)};
  for (size_t index = graph.blocks.size(); index-- > 0;) {
    const BasicBlock* block = graph.blocks[index];
    BitSet& live = result.live_in[index];
    for (const BasicBlock* successor : block->successors) {
      live.add_all(result.live_in[successor->index]);
      size_t edge = successor->predecessor_index(block);
      for (const Node* phi : successor->phis) {
        if (takes_room(phi->inputs[edge])) live.add(phi->inputs[edge]->id);
      }
    }
    result.live_out[index] = live;
    for (auto node = block->nodes.rbegin(); node != block->nodes.rend(); ++node) {
      live.remove((*node)->id);
      for_each_use(*node, [&](const Node* value) { live.add(value->id); });
    }
    for (const Node* phi : block->phis) live.remove(phi->id);
  }
  // What is live into a loop is live all through it.
  for (const BasicBlock* block : graph.blocks) {
    const BasicBlock* header = block->loop;
    if (header == block && block->outer_loop) header = block->outer_loop;
    if (!header) continue;
    result.live_in[block->index].add_all(result.live_in[header->index]);
    result.live_out[block->index].add_all(result.live_in[block->loop->index]);
  }
  return result;
}

}  // namespace shinku::jit
