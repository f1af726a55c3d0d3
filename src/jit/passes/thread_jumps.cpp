// An inlined predicate joins true and false, and its caller branches on them again. Here each edge gets its own copy
// of that branch, which simplify can then decide or merge with the test that made the value.
#include <algorithm>

#include "jit/ir/graph.h"
#include "jit/passes/passes.h"

namespace shinku::jit {

namespace {

std::vector<uint32_t> count_uses(const Graph& graph) {
  std::vector<uint32_t> counts(graph.node_count());
  auto count = [&](const Node* value) { counts[value->id]++; };
  for (const BasicBlock* block : graph.blocks) {
    for (const auto* list : {&block->phis, &block->nodes}) {
      for (const Node* node : *list) {
        std::ranges::for_each(node->inputs, count);
        node->for_each_exit_value(count);
      }
    }
  }
  return counts;
}

bool only_branches_on_its_phi(const BasicBlock* block, const std::vector<uint32_t>& use_counts) {
  if (block->phis.size() != 1 || block->nodes.size() != 1 || block->is_loop_header()) return false;
  const Node* phi = block->phis[0];
  const Node* branch = block->terminator();
  if (branch->op != Op::branch || branch->test != Test::has_type || branch->inputs[0] != phi) return false;
  auto is_telling = [](const Node* input) { return input->is_constant() || input->op == Op::test; };
  return use_counts[phi->id] == 1 && std::ranges::any_of(phi->inputs, is_telling);
}

// The new blocks go after the predecessor whose edges they are.
void copy_branch_into_predecessors(Graph& graph, BasicBlock* join, std::vector<std::vector<BasicBlock*>>& additions) {
  const Node* branch = join->terminator();
  std::vector<Node*> values = join->phis[0]->inputs;
  std::vector<BasicBlock*> predecessors = join->predecessors;
  std::vector<BasicBlock*> targets = join->successors;
  for (BasicBlock* target : targets) Graph::remove_edge(join, target);
  for (size_t index = 0; index < predecessors.size(); index++) {
    BasicBlock* from = predecessors[index];
    Graph::remove_edge(from, join);
    Node* copy = from->terminator();
    copy->op = Op::branch;
    copy->test = branch->test;
    copy->is_negated = branch->is_negated;
    copy->immediate = branch->immediate;
    copy->inputs = {values[index]};
    for (BasicBlock* target : targets) {
      BasicBlock* edge = graph.new_block();
      edge->index = from->index;
      edge->nodes.push_back(graph.new_node(Op::jump, types::none));
      edge->terminator()->block = edge;
      Graph::add_edge(from, edge);
      Graph::add_edge(edge, target);
      additions[from->index].push_back(edge);
    }
  }
}

}  // namespace

void thread_jumps(Graph& graph) {
  std::vector<uint32_t> use_counts = count_uses(graph);
  std::vector<std::vector<BasicBlock*>> additions(graph.blocks.size());
  bool has_changed = false;
  for (BasicBlock* block : graph.blocks) {
    if (!only_branches_on_its_phi(block, use_counts)) continue;
    copy_branch_into_predecessors(graph, block, additions);
    has_changed = true;
  }
  if (!has_changed) return;
  std::vector<BasicBlock*> earlier = std::move(graph.blocks);
  graph.blocks.clear();
  for (size_t index = 0; index < earlier.size(); index++) {
    graph.append_block(earlier[index]);
    for (BasicBlock* edge : additions[index]) graph.append_block(edge);
  }
  graph.analyze();
}

}  // namespace shinku::jit
