#include "jit/entries.h"

#include <algorithm>

#include "runtime/parallel/safepoints.h"
#include "runtime/threads/thread_state.h"

namespace shinku::jit {

Function* specializing_block(const Block* block) { return block && !block->is_lambda() ? block->function() : nullptr; }

Graph::Callee kind_of_callee(const Cell* callee) {
  if (callee->type == CellType::method) return Graph::Callee::method;
  return callee->has(Block::lambda_flag) ? Graph::Callee::lambda : Graph::Callee::proc;
}

static Value enter_iterator(Value* slots, CallInfo info, Cell* callee, Block* passed) {
  auto* function = static_cast<Method*>(callee)->payload->as<Function>();
  Function* block = specializing_block(passed);
  auto* tiers = static_cast<Tiers*>((block ? block : function)->tiers.get());
  Tiers::Version* version = tiers ? tiers->find({function, by_call}) : nullptr;
  CompiledCode* code = version ? __atomic_load_n(&version->code, __ATOMIC_ACQUIRE) : nullptr;
  return (code && code->entry() ? code->entry() : interpreting_entry(function))(slots, info, callee, passed);
}

const Entry* iterator_entry_word(Function* iterator, Function* block) {
  Tiers::Version& version = Tiers::of(block)->find_or_add({iterator, by_call});
  if (!version.call_entry) point_known_calls_at(version, version.code);
  return &version.call_entry;
}

void point_known_calls_at(Tiers::Version& version, const CompiledCode* code) {
  version.call_entry = code && code->entry() ? code->entry() : enter_iterator;
}

void point_calls_at(Function* function, const CompiledCode* code) {
  point_known_calls_at(*code->tiers->find({function, by_call}), code);
  function->entry = Tiers::of(function)->is_iterator ? enter_iterator : code->entry();
}

static Value bind_and_enter(Value* slots, CallInfo info, Cell* callee, Block* block, CompiledCode* code) {
  Function* function = code->function;
  // Binding may raise, and the backtrace then shows this frame.
  auto* frame = static_cast<Frame*>(__builtin_alloca(sizeof(Frame) + function->register_count * sizeof(Value)));
  auto* body = callee->type == CellType::block ? static_cast<Block*>(callee) : nullptr;
  *frame = {current.frame,
            function,
            body ? body->context : static_cast<Method*>(callee),
            function->code,
            body ? body->env : nullptr,
            block,
            body && body->is_lambda() ? uint64_t{Frame::lambda_flag} : 0};
  Value* registers = frame->registers();
  registers[0] = slots[0];
  current.frame = frame;
  Status bound = bind_arguments(function, {slots, info}, code->expected_callee == Graph::Callee::proc, registers);
  current.frame = frame->caller;
  TRY(bound);
  if (function->walks_objects()) wipe_stale_copies(frame, {slots, info});
  if (!code->is_invalid)
    return reinterpret_cast<UncheckedEntry>(&code->memory[code->check_bytes])(registers, info, callee, block, code);
  std::fill(registers + 1 + function->image->parameters.registers(), registers + function->register_count,
            Value::nil());
  if (function->has_env()) open_env(frame);
  return resume({*frame, registers, Resumption::Mode::before, {}, nullptr, Value::undefined()});
}

// Entering is no safepoint, so a request for one waits until the call returns.
Value enter_slowly(Value* slots, CallInfo info, Cell* callee, Block* block, CompiledCode* code) {
  Function* function = code->function;
  bool is_polled = poll_is_due();
  if (kind_of_callee(callee) != code->expected_callee || (is_polled && !is_only_safepoint_due())) {
    function->budget = std::max(function->budget, 1);
    return interpreting_entry(function)(slots, info, callee, block);
  }
  if (!is_polled || function->is_core()) return bind_and_enter(slots, info, callee, block, code);
  Value result = TRY(bind_and_enter(slots, info, callee, block, code));
  TRY(pass_safepoint(Safepoint::call_return));
  return result;
}

LoopOutcome enter_at_loop(const CompiledCode* code, Frame* frame) {
  Function* function = frame->function;
  current.frame = frame->caller;
  Value result = reinterpret_cast<Value (*)(Frame*)>(code->memory.data())(frame);
  current.frame = frame;
  // It is hot, so it comes back at once: at the next back edge, or for compiling at the next call.
  function->budget = std::min(function->budget, 0);
  if (result == frame_goes_on) return {LoopOutcome::Kind::go_on, {}};
  return {result == frame_unwinds ? LoopOutcome::Kind::unwinding : LoopOutcome::Kind::finished, result};
}

}  // namespace shinku::jit
