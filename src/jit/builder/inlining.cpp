// Which calls are inlined.
#include <algorithm>
#include <utility>

#include "jit/builder/builder.h"

namespace shinku::jit {

namespace {

// A callee is inlined if some row allows it. Sizes are in instructions, and the graph's in nodes.
struct Allowance {
  size_t callee_size;
  size_t graph_size;
  size_t depth;
};
constexpr Allowance for_methods[] = {{12, 24000, 16}, {40, 9000, 10}, {150, 4000, 6}};
// A block that is not inlined, or is passed to a call that is not, forces its variables into the heap.
constexpr Allowance for_blocks[] = {{60, 24000, 24}, {800, 12000, 16}};
constexpr size_t most_recursions = 1;
// Light code takes in what is hardly larger than its call, and the core's iterators with their blocks.
constexpr Allowance lightly_for_methods{12, 1500, 3};
constexpr Allowance lightly_for_iterators{60, 1500, 8};
constexpr Allowance lightly_for_blocks{200, 1500, 9};

}  // namespace

Function* Builder::function_of_block(const Node* block) const {
  if (block->is_constant()) return value_of(block).is_cell() ? value_of(block).as<Block>()->function() : nullptr;
  auto code = fixed_fields_.find({block, places::block_code.offset});
  return code == fixed_fields_.end() ? nullptr : value_of(code->second).as<Function>();
}

const BytecodeFacts::Extent& Builder::extent_of(Function* function) {
  if (!function->sites) prepare_sites(function);
  auto [known, is_new] = extents_.try_emplace(function);
  if (is_new) known->second = BytecodeFacts::extent_of(function, 0, function->image->code.size());
  return known->second;
}

bool Builder::is_worth_inlining(Function* callee, const Call& call, bool is_block) {
  if (!callee->sites || !can_compile(callee)) return false;
  const BytecodeFacts::Extent& extent = extent_of(callee);
  bool brings_block = is_block || function_of_block(call.block) != nullptr;
  // A loop pays for its own call.
  if (!brings_block && (extent.has_loop || (extent.has_block && peeled_depth_ > 0))) return false;
  size_t recursions = 0;
  for (const Activation* each = frame_; each; each = each->caller) recursions += each->function == callee ? 1 : 0;
  if (recursions > most_recursions && (is_block || !brings_block)) return false;
  auto allows = [&](const Allowance& limit) {
    return extent.instruction_count * (1 + call.rival_count / 2) <= limit.callee_size &&
           graph_.node_count() - peeled_nodes_ <= limit.graph_size && frame_->depth < limit.depth;
  };
  bool is_allowed = brings_block ? std::ranges::any_of(for_blocks, allows) : std::ranges::any_of(for_methods, allows);
  if (!is_allowed || request_.is_thorough) return is_allowed;
  bool is_iterator = brings_block && callee->is_core();
  wants_inlining_ = !allows(is_block ? lightly_for_blocks : is_iterator ? lightly_for_iterators : lightly_for_methods);
  return !wants_inlining_;
}

Node* Builder::try_inlining(Activation callee, const Call& call) {
  if (!block_ || !is_worth_inlining(callee.function, call, callee.running_block != nullptr)) return nullptr;
  std::optional<std::vector<Node*>> registers = bind(callee.function, call, callee.running_block && !callee.is_lambda);
  if (!registers) return nullptr;
  // Only the core library passes undefined on.
  for (Node* argument : call.arguments) {
    if (!frame_->function->is_core()) known_types_[argument] = argument->type & ~types::undefined;
  }
  callee.registers = std::move(*registers);
  callee.caller = frame_;
  callee.caller_state = state_during_call(call.replacement);
  callee.depth = frame_->depth + 1;
  Activation& inlined = activations_.emplace_back(std::move(callee));
  Join* miss = std::exchange(miss_, nullptr);
  begin_activation(inlined);
  if (inlined.function->has_env()) open_env();
  walk();
  frame_ = inlined.caller;
  miss_ = miss;
  return enter_with_result(inlined.returns);
}

}  // namespace shinku::jit
