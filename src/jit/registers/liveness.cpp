#include "jit/registers/liveness.h"

#include <iterator>

namespace shinku::jit {

static void add_all(LiveSet& set, const LiveSet& other) {
  if (std::ranges::includes(set.ids, other.ids)) return;
  std::vector<uint32_t> ids;
  ids.reserve(set.ids.size() + other.ids.size());
  std::ranges::set_union(set.ids, other.ids, std::back_inserter(ids));
  set.ids = std::move(ids);
}

Liveness find_liveness(const Graph& graph) {
  Liveness result{std::vector<LiveSet>(graph.blocks.size()), std::vector<LiveSet>(graph.blocks.size())};
  BitSet live(graph.node_count());
  std::vector<uint32_t> ids;
  auto list_live = [&] {
    ids.clear();
    live.for_each([&](size_t id) { ids.push_back(id); });
    return LiveSet{ids};
  };
  for (size_t index = graph.blocks.size(); index-- > 0;) {
    const BasicBlock* block = graph.blocks[index];
    for (const BasicBlock* successor : block->successors) {
      for (uint32_t id : result.live_in[successor->index].ids) live.add(id);
      size_t edge = successor->predecessor_index(block);
      for (const Node* phi : successor->phis) {
        if (takes_room(phi->inputs[edge])) live.add(phi->inputs[edge]->id);
      }
    }
    result.live_out[index] = list_live();
    for (auto node = block->nodes.rbegin(); node != block->nodes.rend(); ++node) {
      live.remove((*node)->id);
      for_each_use(*node, [&](const Node* value) { live.add(value->id); });
    }
    for (const Node* phi : block->phis) live.remove(phi->id);
    result.live_in[index] = list_live();
    for (uint32_t id : result.live_in[index].ids) live.remove(id);
  }
  // What is live into a loop is live all through it.
  for (const BasicBlock* block : graph.blocks) {
    const BasicBlock* header = block->loop;
    if (header == block && block->outer_loop) header = block->outer_loop;
    if (!header) continue;
    add_all(result.live_in[block->index], result.live_in[header->index]);
    add_all(result.live_out[block->index], result.live_in[block->loop->index]);
  }
  return result;
}

}  // namespace shinku::jit
