#include "jit/builder/walk.h"

#include <utility>

#include "interpreter/tracing.h"
#include "jit/builder/branches.h"
#include "jit/builder/builder.h"
#include "jit/builder/instructions.h"
#include "jit/builder/operators.h"
#include "jit/builder/variables.h"
#include "jit/native/profile.h"
#include "jit/reports.h"

namespace shinku::jit {

namespace {

// A FrameRecord has room for these.
constexpr size_t most_variables = 2000;
constexpr size_t most_code_units = 1 << 24;

}  // namespace

static void wipe_words(Builder& b, Node* address, size_t first, size_t count) {
  for (size_t word = first; word < first + count; word++) {
    b.store(address, places::at(Place::Kind::global, word * sizeof(Value)), b.nil());
  }
}

static void enter_by_call(Builder& b, Activation& root) {
  Node* slots = b.add(Op::parameter, types::raw_word, {}, 0);
  Node* callee = b.add(Op::parameter, types::object, {}, 2);
  root.passed_block =
      b.add(Op::parameter, types::object | (b.request.occasion.block ? types::none : types::false_value), {}, 3);
  bool is_method = b.code->expected_callee == Graph::Callee::method;
  root.context = is_method ? callee : b.fixed_field(callee, places::block_context);
  root.env = is_method ? b.no_block() : b.fixed_field(callee, places::block_env);
  for (size_t index = 0; index <= root.function->image->parameters.registers(); index++) {
    root.registers[index] = b.fixed_field(slots, places::fixed(index * sizeof(Value)));
  }
  if (root.function->walks_objects()) wipe_words(b, slots, 1, root.function->image->parameters.registers());
  b.graph.expected_call = bound_call_of(root.function);
  b.graph.expected_callee = b.code->expected_callee;
  if (root.function->has_env()) open_env(b);
}

static void enter_at_loop(Builder& b, Activation& root) {
  Node* frame = b.add(Op::parameter, types::raw_word, {}, 0);
  root.context = b.fixed_field(frame, places::fixed(offsetof(Frame, context)));
  root.env = b.fixed_field(frame, places::fixed(offsetof(Frame, env)));
  root.passed_block = b.fixed_field(frame, places::fixed(offsetof(Frame, passed_block)),
                                    b.request.occasion.block ? types::object : types::any);
  root.next_pc = b.code->entry_pc;
  root.facts->live_before(root.next_pc).for_each([&](size_t index) {
    root.registers[index] = b.fixed_field(frame, places::fixed(sizeof(Frame) + index * sizeof(Value)));
  });
  // They would go stale.
  size_t first_word = sizeof(Frame) / sizeof(Value) + 1;
  wipe_words(b, frame, first_word, root.function->register_count - 1);
  b.graph.is_loop_entry = true;
}

static void enter_label(Builder& b) {
  auto label = b.frame->labels.find(b.frame->pc);
  if (label == b.frame->labels.end()) return;
  jump_to(b, b.frame->pc);
  std::vector<Node*> joined = b.enter(label->second);
  if (b.is_reachable()) b.frame->registers = std::move(joined);
  b.frame->labels.erase(label);
}

// Portable code for a loop ends with it. What follows may name things that do not exist until then.
static bool is_past_entered_loop(const Builder& b) {
  if (!b.recorder || b.frame != b.root || b.code->entry_pc == by_call) return false;
  return std::ranges::none_of(b.frame->facts->loops, [&](BytecodeFacts::Loop loop) {
    return loop.header <= b.code->entry_pc && loop.back_edge >= b.frame->pc;
  });
}

static void build_instruction(Builder& b) {
  switch (opcode_at(b.instruction())) {
#define BUILD(name, handler, ...) \
  case Opcode::name:              \
    return Decoder<void(__VA_ARGS__)>::apply(b.instruction(), [&b](auto... operands) { handler(b, operands...); });
#define INSTRUCTION(name, flow, ...) BUILD(name, build_##name, __VA_ARGS__)
#define OPERATOR_INSTRUCTION(name, family, op, flow, ...) BUILD(name, build_##family<Operator::op>, __VA_ARGS__)
#include "bytecode/instructions.def"
#undef BUILD
  }
}

void walk(Builder& b) {
  Activation& frame = *b.frame;
  bool follows_block = false;
  uint32_t caller_origin = b.graph.origin;
  while ((frame.pc = frame.next_pc) < frame.function->image->code.size()) {
    frame.next_pc += info_at(b.instruction()).length;
    if (b.graph.records_origins) {
      b.graph.origins.push_back({frame.function, frame.pc, caller_origin});
      b.graph.origin = b.graph.origins.size();
    }
    enter_label(b);
    if (!follows_block) {
      frame.checkpoint = frame.pc;
      frame.state_at_checkpoint = nullptr;
      if (b.is_reachable()) b.loops.open(std::exchange(frame.restarted_loop, UINT32_MAX));
    }
    if (b.is_reachable() && is_past_entered_loop(b)) b.exit(ExitReason::handover);
    follows_block = b.is_reachable() && opcode_at(b.instruction()) == Opcode::make_block;
    constexpr size_t forced_exit_spacing = 5;
    if (b.is_reachable() && options.stress && !b.recorder && b.graph.node_count() % forced_exit_spacing == 0)
      b.guard({Test::no_exit_forced}, ExitReason::handover);
    if (b.is_reachable() || opcode_at(b.instruction()) == Opcode::loop) build_instruction(b);
  }
  b.graph.origin = caller_origin;
}

bool can_compile(const Function* function) {
  return function->env_slot_count <= most_variables && function->register_count <= most_variables &&
         function->image->code.size() <= most_code_units && !is_trace_target(function);
}

void build_graph(Graph& graph, const BuildRequest& request) {
  Builder b(graph, request);
  b.graph.claims_objects = request.claims_objects;
  b.graph.is_second_tier = b.code->is_second_tier;
  b.graph.is_portable = request.recorder != nullptr;
  native::restore_profile(b.code->function, request.occasion.running);
  Activation& root = b.inliner.begin_activation({b.code->function});
  b.root = &root;
  root.is_lambda = b.code->expected_callee == Graph::Callee::lambda;
  b.start_block();
  if (b.code->entry_pc == by_call) {
    enter_by_call(b, root);
  } else {
    enter_at_loop(b, root);
  }
  if (b.request.occasion.block)
    b.assume_fixed_field(root.passed_block, places::block_code, b.constant(b.request.occasion.block));
  walk(b);
}

}  // namespace shinku::jit
