// Where floats are boxed and unboxed.
#include "jit/ir/graph.h"
#include "jit/passes/passes.h"

namespace shinku::jit {

namespace {

BasicBlock* common_dominator(BasicBlock* first, const BasicBlock* second) {
  while (!first->dominates(second)) first = first->dominator;
  return first;
}

BasicBlock* outside_other_loops(BasicBlock* block, const Node* box) {
  while (!box->block->is_in_loop(block->loop)) block = block->dominator;
  return block;
}

// For each box, the last block that all of its uses pass through, outside any loop that the box is not in.
std::vector<BasicBlock*> homes_of_boxes(const Graph& graph) {
  std::vector<BasicBlock*> homes(graph.node_count());
  auto note_use = [&](const Node* box, BasicBlock* user) {
    if (box->op != Op::box_float) return;
    BasicBlock*& home = homes[box->id];
    home = outside_other_loops(home ? common_dominator(home, user) : user, box);
  };
  for (BasicBlock* block : graph.blocks) {
    for (const Node* phi : block->phis) {
      for (size_t index = 0; index < phi->inputs.size(); index++)
        note_use(phi->inputs[index], block->predecessors[index]);
    }
    for (const Node* node : block->nodes) {
      for (const Node* input : node->inputs) note_use(input, block);
    }
  }
  return homes;
}

// The blocks that can follow this one without a back edge, itself among them.
std::vector<bool> blocks_after(const Graph& graph, const BasicBlock* start) {
  std::vector<bool> follows(graph.blocks.size());
  follows[start->index] = true;
  for (const BasicBlock* block : std::span(graph.blocks).subspan(start->index)) {
    for (const BasicBlock* next : block->successors) {
      if (follows[block->index] && next->index > block->index) follows[next->index] = true;
    }
  }
  return follows;
}

}  // namespace

void sink_boxes(Graph& graph) {
  std::vector<BasicBlock*> homes = homes_of_boxes(graph);
  // An exit makes the box itself, unless one may have been made before it: a second would be another object.
  std::vector<bool> is_made_first(graph.node_count());
  std::vector<std::vector<bool>> after(graph.blocks.size());
  for (BasicBlock* block : graph.blocks) {
    for (const Node* node : block->nodes) {
      node->for_each_exit_value([&](const Node* value) {
        const BasicBlock* home = homes[value->id];
        if (!home) return;
        if (after[home->index].empty()) after[home->index] = blocks_after(graph, home);
        if (after[home->index][block->index]) is_made_first[value->id] = true;
      });
    }
  }
  for (BasicBlock* block : graph.blocks) {
    for (const Node* node : block->nodes) {
      node->for_each_exit_value([&](Node*& value) {
        if (value->op != Op::box_float) return;
        BasicBlock*& home = homes[value->id];
        if (is_made_first[value->id]) {
          home = outside_other_loops(common_dominator(home, block), value);
        } else {
          value = value->inputs[0];
        }
      });
    }
  }
  for (BasicBlock* block : graph.blocks) {
    std::erase_if(block->nodes, [&](Node* node) {
      BasicBlock* home = homes[node->id];
      if (node->op != Op::box_float || home == block) return false;
      node->block = home;
      if (home) home->nodes.insert(home->nodes.begin(), node);
      return true;
    });
  }
}

void fuse_float_guards(Graph& graph) {
  for (BasicBlock* block : graph.blocks) {
    std::vector<Node*> kept;
    for (Node* node : block->nodes) {
      const Node* guard = kept.empty() ? nullptr : kept.back();
      if (node->op == Op::unbox_float && guard && guard->op == Op::guard && guard->test == Test::has_type &&
          guard->immediate == types::floating && !guard->is_negated && guard->inputs == node->inputs) {
        node->state = guard->state;
        node->snapshots = guard->snapshots;
        kept.pop_back();
      }
      kept.push_back(node);
    }
    block->nodes = std::move(kept);
  }
}

}  // namespace shinku::jit
