#include <algorithm>
#include <utility>

#include "jit/ir/graph.h"
#include "jit/passes/passes.h"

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

// The Float phis that some box_float flows into. The others only pass on what is boxed already.
std::vector<Node*> phis_worth_unboxing(const Graph& graph) {
  std::vector<bool> is_chosen(graph.node_count());
  std::vector<Node*> chosen;
  auto is_computed = [&](const Node* input) { return input->op == Op::box_float || is_chosen[input->id]; };
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (const BasicBlock* block : graph.blocks) {
      for (Node* phi : block->phis) {
        if (is_chosen[phi->id] || !is_subtype(phi->type, types::floating)) continue;
        if (std::ranges::none_of(phi->inputs, is_computed)) continue;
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

// simplify then cancels each unboxing against its box.
void unbox_phis(Graph& graph) {
  for (Node* phi : phis_worth_unboxing(graph)) {
    BasicBlock* block = phi->block;
    Node* unboxed = graph.new_phi(block, types::raw_double, {});
    for (size_t index = 0; index < phi->inputs.size(); index++) {
      unboxed->inputs.push_back(graph.new_node(Op::unbox_float, types::raw_double, {phi->inputs[index]}));
      block->predecessors[index]->add_before_terminator(unboxed->inputs.back());
    }
    phi->replacement = graph.new_node(Op::box_float, types::floating, {unboxed});
    phi->replacement->block = block;
    block->nodes.insert(block->nodes.begin(), phi->replacement);
  }
  graph.apply_replacements();
}

}  // namespace shinku::jit
