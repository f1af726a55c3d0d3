#include "jit/builder/inliner.h"

#include <algorithm>
#include <utility>

#include "jit/builder/arguments.h"
#include "jit/builder/builder.h"
#include "jit/builder/variables.h"
#include "jit/builder/walk.h"
#include "jit/native/profile.h"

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
// A longer loop pays for its own call.
constexpr size_t largest_with_loop = 60;
constexpr size_t most_recursions = 1;
constexpr size_t most_deep_recursions = 4;
constexpr size_t largest_graph_for_deep_recursion = 2500;
// The first tier takes in what is hardly larger than its call, and the core's iterators with their blocks.
constexpr Allowance first_tier_for_methods{12, 1500, 3};
constexpr Allowance first_tier_for_iterators{60, 1500, 8};
constexpr Allowance first_tier_for_blocks{200, 1500, 9};

}  // namespace

const BytecodeFacts& Inliner::facts_of(Function* function) {
  if (!function->sites) prepare_sites(function);
  b_.constant(function);
  b_.record(StepKind::activation, {function});
  return facts_.try_emplace(function, function).first->second;
}

Activation& Inliner::begin_activation(Activation given) {
  Activation& activation = activations_.emplace_back(std::move(given));
  b_.frame = &activation;
  b_.graph.walks_objects |= activation.function->walks_objects();
  activation.facts = &facts_of(activation.function);
  activation.registers.resize(activation.function->register_count, b_.nil());
  return activation;
}

const BytecodeFacts::Extent& Inliner::extent_of(Function* function) {
  native::restore_profile(function, nullptr);
  if (!function->sites) prepare_sites(function);
  auto [known, is_new] = extents_.try_emplace(function);
  if (is_new) known->second = BytecodeFacts::extent_of(function, 0, function->image->code.size());
  return known->second;
}

bool Inliner::is_worth_inlining(Function* callee, const Call& call, bool is_block) {
  if (!callee->sites || !can_compile(callee)) return false;
  const BytecodeFacts::Extent& extent = extent_of(callee);
  bool brings_block = is_block || b_.function_of_block(call.block) != nullptr;
  bool has_long_loop = extent.has_loop && (extent.instruction_count > largest_with_loop || b_.loops.is_peeling());
  if (!brings_block && (has_long_loop || (extent.has_block && b_.loops.is_peeling()))) return false;
  size_t recursions = 0;
  for (const Activation* each = b_.frame; each; each = each->caller) recursions += each->function == callee ? 1 : 0;
  // Loops would make each level large, and the call is then a small part of its cost.
  bool is_graph_small =
      !is_block && b_.loops.peeled_node_count() == 0 && b_.graph.node_count() <= largest_graph_for_deep_recursion;
  if (recursions > (is_graph_small ? most_deep_recursions : most_recursions) && (is_block || !brings_block))
    return false;
  // What has not run yet may do so later.
  size_t size =
      b_.request.includes_unreached ? extent.full_count : std::max(extent.instruction_count, extent.full_count / 4);
  auto allows = [&](const Allowance& limit) {
    return size * (1 + call.rival_count / 2) <= limit.callee_size &&
           b_.graph.node_count() - b_.loops.peeled_node_count() <= limit.graph_size && b_.frame->depth < limit.depth;
  };
  bool is_allowed = brings_block ? std::ranges::any_of(for_blocks, allows) : std::ranges::any_of(for_methods, allows);
  if (!is_allowed || b_.code->is_second_tier) return is_allowed;
  bool is_iterator = brings_block && callee->is_core();
  missed_chance_ = !allows(is_block      ? first_tier_for_blocks
                           : is_iterator ? first_tier_for_iterators
                                         : first_tier_for_methods);
  return !missed_chance_;
}

Node* Inliner::try_inlining(Activation callee, const Call& call) {
  const Context* context = callee.context->is_constant() ? value_of(callee.context).as<Context>() : nullptr;
  native::restore_profile(callee.function, context ? context->method.get() : nullptr);
  if (!b_.is_reachable() || !is_worth_inlining(callee.function, call, callee.running_block != nullptr)) return nullptr;
  std::optional<std::vector<Node*>> registers =
      bind(b_, callee.function, call, callee.running_block && !callee.is_lambda);
  if (!registers) return nullptr;
  // Only the core library passes undefined on.
  for (Node* argument : call.arguments) {
    if (!b_.frame->function->is_core()) b_.assume_type(argument, argument->type & ~types::undefined);
  }
  callee.registers = std::move(*registers);
  callee.caller = b_.frame;
  callee.caller_state = b_.state_during_call(call.replacement);
  callee.depth = b_.frame->depth + 1;
  Builder::Callee scope(b_);
  Activation& inlined = begin_activation(std::move(callee));
  if (inlined.function->has_env()) open_env(b_);
  walk(b_);
  return b_.enter_with_result(inlined.returns);
}

}  // namespace shinku::jit
