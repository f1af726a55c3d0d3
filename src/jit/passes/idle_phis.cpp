// A variable that is nil until a loop gives it a Float may be kept only for exits. That is not worth a box.
#include <algorithm>
#include <utility>

#include "jit/ir/graph.h"
#include "jit/passes/nil_as_double.h"
#include "jit/passes/passes.h"
#include "jit/passes/twin_phis.h"

namespace shinku::jit {

namespace {

// Those that only exits and other such phis use, and that pass on only nil and Floats that nothing else has seen.
std::vector<bool> find_idle_phis(const Graph& graph) {
  std::vector<bool> is_idle(graph.node_count());
  std::vector<bool> is_used(graph.node_count());
  Twins twins(graph);
  for (const BasicBlock* block : graph.blocks) {
    for (const Node* phi : block->phis) {
      is_idle[phi->id] = may_be(phi->type, types::floating) && is_subtype(phi->type, types::floating | types::nil);
      for (size_t index = 0; is_idle[phi->id] && index < phi->inputs.size(); index++)
        is_idle[phi->id] = !twins.has_twin(phi, index);
    }
    for (const Node* node : block->nodes) {
      for (const Node* input : node->inputs) is_used[input->id] = true;
    }
  }
  auto is_unseen = [&](const Node* input) {
    return input->type == types::nil || input->type == types::flonum || is_idle[input->id] ||
           (input->op == Op::box_float && !is_used[input->id]);
  };
  for (bool has_shrunk = true; std::exchange(has_shrunk, false);) {
    for (const BasicBlock* block : graph.blocks) {
      for (const Node* phi : block->phis) {
        if (is_idle[phi->id] && !is_used[phi->id] && std::ranges::all_of(phi->inputs, is_unseen)) continue;
        has_shrunk |= is_idle[phi->id];
        is_idle[phi->id] = false;
        for (const Node* input : phi->inputs) {
          has_shrunk |= !is_used[input->id];
          is_used[input->id] = true;
        }
      }
    }
  }
  return is_idle;
}

}  // namespace

void unbox_idle_phis(Graph& graph) {
  std::vector<bool> is_idle = find_idle_phis(graph);
  auto double_of = [&](Node* input, BasicBlock* edge) {
    if (is_idle[input->id]) return input;
    if (input->op == Op::box_float) return input->inputs[0];
    if (input->type == types::nil) return graph.constant(nil_as_double, types::raw_double);
    Node* unboxed = graph.new_node(Op::unbox_float, types::raw_double, {input});
    edge->add_before_terminator(unboxed);
    return unboxed;
  };
  for (const BasicBlock* block : graph.blocks) {
    for (Node* phi : block->phis) {
      if (!is_idle[phi->id]) continue;
      phi->type = types::raw_double;
      for (size_t index = 0; index < phi->inputs.size(); index++)
        phi->inputs[index] = double_of(phi->inputs[index], block->predecessors[index]);
    }
  }
}

}  // namespace shinku::jit
