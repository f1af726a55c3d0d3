// Both parts look at one block at a time, which is where an object is made and filled.
#include <algorithm>

#include "jit/ir/graph.h"
#include "jit/passes/passes.h"

namespace shinku::jit {

namespace {

// A collection makes every new object old.
bool may_collect(const Node* node) {
  return node->may_widen() || node->test == Test::no_poll_due || node->is_native_call() || node->op == Op::allocate ||
         node->op == Op::new_char || node->op == Op::new_array || node->op == Op::block_to_proc ||
         node->op == Op::box_float || node->op == Op::array_push || node->op == Op::store_byte || node->op == Op::claim;
}

void drop_barriers(const BasicBlock* block) {
  const Node* newest = nullptr;
  for (Node* node : block->nodes) {
    if (may_collect(node)) newest = node->is_allocation() ? node : nullptr;
    if (node->op != Op::store && node->op != Op::store_element) continue;
    if (node->inputs[0] == newest || node->inputs[0]->op == Op::stack_block) node->needs_barrier = false;
  }
}

void drop_overwritten_stores(BasicBlock* block) {
  std::vector<const Node*> later_stores;
  std::vector<Node*> kept;
  for (auto each = block->nodes.rbegin(); each != block->nodes.rend(); ++each) {
    Node* node = *each;
    if (node->state || node->is_native_call() || node->op == Op::block_to_proc || node->test != Test::none) {
      later_stores.clear();
    } else if (node->op == Op::load || node->op == Op::load_fixed) {
      std::erase_if(later_stores, [&](const Node* store) { return store->place() == node->place(); });
    } else if (node->op == Op::store) {
      auto overwrites = [&](const Node* store) {
        return store->inputs[0] == node->inputs[0] && store->place() == node->place();
      };
      if (std::ranges::any_of(later_stores, overwrites)) continue;
      later_stores.push_back(node);
    }
    kept.push_back(node);
  }
  block->nodes.assign(kept.rbegin(), kept.rend());
}

}  // namespace

void eliminate_stores(Graph& graph) {
  for (BasicBlock* block : graph.blocks) {
    drop_overwritten_stores(block);
    drop_barriers(block);
  }
}

}  // namespace shinku::jit
