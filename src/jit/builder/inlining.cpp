// Which calls are inlined, and how their arguments are bound.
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

}  // namespace

Function* Builder::function_of_block(const Node* block) const {
  if (block->is_constant()) return value_of(block).is_cell() ? value_of(block).as<Block>()->function() : nullptr;
  auto code = fixed_fields_.find({block, places::block_code.offset});
  return code == fixed_fields_.end() ? nullptr : value_of(code->second).as<Function>();
}

bool Builder::is_worth_inlining(Function* callee, const Call& call, bool is_block) {
  if (!callee->sites || !can_compile(callee)) return false;
  const BytecodeFacts::Extent& extent = facts_of(callee).whole;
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
  return brings_block ? std::ranges::any_of(for_blocks, allows) : std::ranges::any_of(for_methods, allows);
}

// As bind_arguments does, for the calls that cannot fail. The result is the callee's first registers.
std::optional<std::vector<Node*>> Builder::bind(Function* callee, const Call& call, bool is_proc) {
  const ParametersImage& parameters = callee->image->parameters;
  Values names = call.keywords ? call.keywords->elements() : Values();
  if (parameters.has(ParametersImage::has_keyword_rest)) return {};
  std::vector<Node*> keywords;
  size_t found = 0;
  for (const KeywordImage& keyword : parameters.keywords) {
    size_t position = std::ranges::find(names, Value(callee->unit->symbol(keyword.name))) - names.begin();
    if (position == names.size() && keyword.required) return {};
    found += position < names.size() ? 1 : 0;
    keywords.push_back(position < names.size() ? std::span(call.arguments).last(names.size())[position]
                                               : constant(Value::undefined()));
  }
  if (found != names.size()) return {};
  std::vector<Node*> given(call.arguments.begin(), call.arguments.end() - std::ssize(names));
  size_t least = parameters.required + parameters.post;
  bool has_rest = parameters.has(ParametersImage::has_rest);
  if (!is_proc && (given.size() < least || (given.size() > least + parameters.optional && !has_rest))) return {};
  if (is_proc && given.size() == 1 && names.empty() && spreads_lone_array(parameters)) {
    if (failures() > 0 || parameters.positional_registers() != parameters.required) return {};
    Node* array = given[0];
    require(has_type(array, types::array));
    require_unshared(array);
    require(!is_less(load(array, places::array_length), fixnum(parameters.required)));
    given.clear();
    for (uint16_t index = 0; index < parameters.required; index++) given.push_back(element_at(array, fixnum(index)));
  }
  std::vector<Node*> registers{call.receiver};
  std::span<Node*> left = given;
  auto take = [&](size_t count, size_t available, Value filler) {
    size_t taken = std::min(count, available);
    for (size_t index = 0; index < count; index++) registers.push_back(index < taken ? left[index] : constant(filler));
    left = left.subspan(taken);
  };
  auto spare = [&] { return left.size() - std::min<size_t>(left.size(), parameters.post); };
  take(parameters.required, left.size(), Value::nil());
  take(parameters.optional, spare(), Value::undefined());
  if (has_rest) {
    registers.push_back(make_array({left.begin(), left.begin() + static_cast<ptrdiff_t>(spare())}));
    left = left.subspan(spare());
  }
  take(parameters.post, left.size(), Value::nil());
  registers.insert(registers.end(), keywords.begin(), keywords.end());
  return registers;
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
