#include <algorithm>
#include <ranges>
#include <utility>

#include "jit/ir/graph.h"
#include "jit/passes/passes.h"
#include "jit/passes/twin_phis.h"

namespace shinku::jit {

namespace {

// Null if it has more than one.
Node* only_value_of(Node* phi) {
  Node* only = nullptr;
  for (Node* input : phi->inputs) {
    input = resolved(input);
    if (input == phi || input == only) continue;
    if (only) return nullptr;
    only = input;
  }
  return only;
}

// For each value, the blocks in which it is needed as an object.
std::vector<std::vector<const BasicBlock*>> boxed_uses(const Graph& graph) {
  std::vector<std::vector<const BasicBlock*>> uses(graph.node_count());
  for (const BasicBlock* block : graph.blocks) {
    for (const Node* node : block->nodes) {
      if (node->op == Op::unbox_float) continue;
      for (const Node* input : node->inputs) {
        if (is_subtype(input->type, types::floating) && !input->is_constant()) uses[input->id].push_back(block);
      }
    }
  }
  return uses;
}

// A Float that is no flonum has an identity, which it would lose in an unboxed phi if anything has seen it before.
std::vector<bool> find_unboxable_phis(const Graph& graph) {
  std::vector<bool> is_unboxable(graph.node_count());
  for (const BasicBlock* block : graph.blocks) {
    for (const Node* phi : block->phis) is_unboxable[phi->id] = is_subtype(phi->type, types::floating);
  }
  std::vector<bool> is_settled(graph.node_count());
  auto uses = boxed_uses(graph);
  Twins twins(graph);
  auto is_unseen = [&](const Node* input, const BasicBlock* edge) {
    if (input->type == types::flonum) return true;
    if (input->op != Op::box_float && !is_unboxable[input->id]) return false;
    // Once control has left the loop, the value cannot take an edge within it.
    const BasicBlock* loop = edge->loop;
    return std::ranges::all_of(uses[input->id], [&](const BasicBlock* user) {
      return loop && input->block->is_in_loop(loop) && !user->is_in_loop(loop);
    });
  };
  for (bool has_shrunk = true; std::exchange(has_shrunk, false);) {
    for (const BasicBlock* block : graph.blocks) {
      for (const Node* phi : block->phis) {
        auto edges = std::views::iota(size_t{0}, phi->inputs.size());
        auto passes = [&](size_t index) {
          return is_unseen(phi->inputs[index], block->predecessors[index]) && !twins.has_twin(phi, index);
        };
        if (!is_settled[phi->id] && (!is_unboxable[phi->id] || !std::ranges::all_of(edges, passes))) {
          is_unboxable[phi->id] = false;
          is_settled[phi->id] = has_shrunk = true;
          for (size_t index : edges) uses[phi->inputs[index]->id].push_back(block->predecessors[index]);
        }
      }
    }
  }
  return is_unboxable;
}

// The Float phis that some box_float flows into. The others only pass on what is boxed already.
std::vector<Node*> phis_worth_unboxing(const Graph& graph) {
  std::vector<bool> is_chosen(graph.node_count());
  std::vector<Node*> chosen;
  auto is_computed = [&](const Node* input) { return input->op == Op::box_float || is_chosen[input->id]; };
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (const BasicBlock* block : graph.blocks) {
      for (Node* phi : block->phis) {
        if (is_chosen[phi->id] || !is_subtype(phi->type, types::floating) ||
            std::ranges::none_of(phi->inputs, is_computed))
          continue;
        is_chosen[phi->id] = has_grown = true;
        chosen.push_back(phi);
      }
    }
  }
  return chosen;
}

}  // namespace

void remove_trivial_phis(Graph& graph) {
  for (bool has_removed = true; std::exchange(has_removed, false);) {
    for (const BasicBlock* block : graph.blocks) {
      for (Node* phi : block->phis) {
        if (phi->replacement) continue;
        phi->replacement = only_value_of(phi);
        has_removed |= phi->replacement != nullptr;
      }
    }
  }
  graph.apply_replacements();
}

// simplify then cancels each unboxing against its box. A phi that has to stay gets a double beside it.
void unbox_phis(Graph& graph) {
  std::vector<bool> is_unboxable = find_unboxable_phis(graph);
  std::vector<Node*> doubles(graph.node_count());
  for (Node* phi : phis_worth_unboxing(graph)) {
    BasicBlock* block = phi->block;
    Node* unboxed = graph.new_phi(block, types::raw_double, {});
    for (size_t index = 0; index < phi->inputs.size(); index++) {
      unboxed->inputs.push_back(graph.new_node(Op::unbox_float, types::raw_double, {phi->inputs[index]}));
      block->predecessors[index]->add_before_terminator(unboxed->inputs.back());
    }
    doubles[phi->id] = unboxed;
    if (!is_unboxable[phi->id]) continue;
    phi->replacement = graph.new_node(Op::box_float, types::floating, {unboxed});
    phi->replacement->block = block;
    block->nodes.insert(block->nodes.begin(), phi->replacement);
  }
  for (const BasicBlock* block : graph.blocks) {
    for (Node* node : block->nodes) {
      if (node->op == Op::unbox_float && node->inputs[0]->op == Op::phi)
        node->replacement = doubles[node->inputs[0]->id];
    }
  }
  graph.apply_replacements();
}

}  // namespace shinku::jit
