// The interpreter's loop: one native frame for each Ruby call, and a computed goto after each handler.
#include <algorithm>
#include <utility>

#include "heap/collector.h"
#include "heap/dead_stack.h"
#include "heap/processor.h"
#include "interpreter/claims.h"
#include "interpreter/handlers.h"
#include "interpreter/hooks.h"
#include "interpreter/observe.h"
#include "interpreter/tiering.h"
#include "runtime/hooks.h"
#include "runtime/parallel/safepoints.h"

namespace shinku {

using namespace handlers;

Value handlers::call_slowly(Frame* frame, Value* slots, Block* block) {
  CallPoint point = call_point_at(frame->function, frame->pc);
  if (!point.flags.has(CallFlags::catches_break))
    return call_at(point, slots, block, frame->context, frame->registers()[0]);
  open_break_target(frame->env, block);
  return close_break_target(frame->env, call_at(point, slots, block, frame->context, frame->registers()[0]));
}

Value handlers::call_catching_break(Frame* frame, Value* slots, CallInfo info, const CallRecord* record, Block* block) {
  open_break_target(frame->env, block);
  return close_break_target(frame->env, (*record->entry)(slots, info, record->method, block));
}

Value handlers::stringify_slowly(Frame* frame, Value value) {
  Value slot = value;
  return string_or_default(value, call_slowly(frame, &slot, nullptr));
}

[[gnu::noinline]] CallRecord* handlers::earlier_record(const CallCache& cache, uint32_t shape_id) {
  for (size_t index = 0; cache.history && index < site_history_size; index++) {
    auto* record = cache.history->slots()[index].as<CallRecord>();
    if (record && record->receiver_shape_id() == shape_id) return record;
  }
  return nullptr;
}

Value handlers::take_shortcut(Frame* frame, Value* slots, CallInfo info, const CallRecord* record) {
  switch (record->shortcut) {
    case Shortcut::write_slot:
      heap::write_barrier(slots[0].as_cell(), slots[1].bits());
      return reinterpret_cast<Value*>(slots[0].as_cell())[record->word_offset] = slots[1];
    case Shortcut::block_given: return Value::boolean(method_block_of(frame) != nullptr);
    case Shortcut::identical: return Value::boolean(slots[0] == slots[1]);
    case Shortcut::logical_not: return Value::boolean(!slots[0].is_truthy());
    default: return (*record->entry)(slots, info, record->method, nullptr);
  }
}

// Its temporaries hold whatever the stack did.
[[gnu::noinline]] void wipe_stale_copies(Frame* frame, CallArguments arguments) {
  std::fill_n(arguments.slots + 1, arguments.count(), Value::nil());
  Function* function = frame->function;
  std::fill(frame->registers() + function->local_count, frame->registers() + function->register_count, Value::nil());
}

void open_env(Frame* frame) {
  Env* env = new_env(frame->function, frame->env);
  if (!frame->env) env->block.set(env, frame->passed_block);
  if ((frame->flags & Frame::lambda_flag) != 0) env->set_flag(Env::lambda_flag);
  if ((frame->function->image_flags & FunctionImage::catches_return) != 0) frame->flags |= Frame::catches_return_flag;
  frame->env = env;
}

bool restore_frame(Frame* frame, const Resumption& resumption) {
  Frame* caller = frame->caller;
  *frame = resumption.state;
  frame->caller = caller;
  Function* function = frame->function;
  if (function->has_env() && frame->env && frame->env->function == function) frame->flags |= Frame::catches_return_flag;
  if (resumption.mode == Resumption::Mode::start) {
    std::fill_n(frame->registers(), function->local_count, Value::nil());
    frame->registers()[0] = resumption.registers[0];
    if (function->has_env() && !frame->env) open_env(frame);
    return !check_stack().failed && !observe_start(frame).failed;
  }
  std::copy_n(resumption.registers, function->register_count, frame->registers());
  std::fill_n(resumption.registers, function->register_count, Value::nil());
  if (resumption.captured) attach_captured_env(frame, resumption.captured);
  if (resumption.mode == Resumption::Mode::before) return true;
  bool has_result = resumption.mode == Resumption::Mode::after;
  Value result = has_result ? std::exchange(resumption.result, Value::nil()) : resume(*resumption.inner);
  Value replacement = std::exchange(resumption.replacement, Value::nil());
  return complete_instruction(frame, result.is_unwind() || replacement.is_undefined() ? result : replacement);
}

// The slow path of a loop's back edge.
static LoopOutcome take_back_edge(Frame* frame) {
  if (poll_is_due() &&
      (handle_poll(true).failed || (is_safepoint_due() && pass_safepoint(classify_back_edge()).failed)))
    return {LoopOutcome::Kind::unwinding, {}};
  frame->pc += find_operand<Target>(frame->pc)->offset;
  return frame->function->budget < 0 ? consider_compiling_loop(frame) : LoopOutcome{LoopOutcome::Kind::go_on, {}};
}

// The C++ compiler may have spilled a value above the Frame, to a place that the loop never writes again. Between two
// instructions, it needs no address in the heap but the Cursor's.
[[gnu::noinline]] static void wipe_native_frame(Cursor at, void* frame_pointer, void* frame_end) {
  static_assert(sizeof at == sizeof at.pc + sizeof at.registers + sizeof at.sites);
  auto [word, end] =
      processor::spill_area(at.registers + at.frame()->function->register_count, frame_pointer, frame_end);
  for (; word < end; word++) {
    if (heap::contains(*word) && *word != at.pc && *word != at.sites) *word = nullptr;
  }
}

static DispatchTables tables;

// With the resume flag, slots is a Resumption, or null to fill in the dispatch tables.
Value interpret(Value* slots, CallInfo info, Cell* callee, Block* block) {
#define INSTRUCTION(name, ...) &&do_##name,
  static const void* const original[] = {
#include "bytecode/instructions.def"
  };
#define INSTRUCTION(name, ...) &&do_##name,
  static const void* active[] = {
#include "bytecode/instructions.def"
  };

  Function* function = nullptr;
  if (info.has(CallInfo::resume)) [[unlikely]] {
    if (!slots) {
      tables = {active, &&observe, &&claim, &&redefined_operator, {}};
      std::ranges::copy(original, tables.unobserved);
      return Value::nil();
    }
    function = reinterpret_cast<const Resumption*>(slots)->state.function;
  } else {
    auto* body = static_cast<Block*>(callee);
    function = callee->type == CellType::method ? static_cast<Method*>(callee)->payload->as<Function>()
                                                : static_cast<Function*>(body->code);
    // Another thread gives it sites before a budget, but this one may see them in the other order.
    if (!processor::keeps_memory_order && !function->sites) [[unlikely]]
      prepare_sites(function);
    if (--function->budget < 0) [[unlikely]] {
      if (!function->sites) prepare_sites(function);
      if (consider_compiling(function, callee, block)) return function->entry(slots, info, callee, block);
    }
  }

  auto* frame = static_cast<Frame*>(__builtin_alloca(sizeof(Frame) + function->register_count * sizeof(Value)));
  Cursor at{function->code, frame->registers(), function->sites};
  Value result;
  frame->caller = current.frame;
  current.frame = frame;

  if (info.has(CallInfo::resume)) [[unlikely]] {
    if (!restore_frame(frame, *reinterpret_cast<const Resumption*>(slots))) goto unwinding;
    goto reload;
  }
  frame->function = function;
  frame->pc = at.pc;
  frame->passed_block = block;
  if (callee->type == CellType::method) {
    frame->context = static_cast<Method*>(callee);
    frame->env = nullptr;
    frame->flags = 0;
  } else {
    static_assert(uint64_t{Block::lambda_flag} == Frame::lambda_flag);
    frame->context = static_cast<Block*>(callee)->context;
    frame->env = static_cast<Block*>(callee)->env;
    frame->flags = callee->flags & Block::lambda_flag;
  }
  {
    at.registers[0] = slots[0];
    size_t index = 1;
    bool is_proc = callee->type == CellType::block && frame->flags == 0;
    if (info.bits == function->simple_call) [[likely]] {
      for (; index <= info.bits; index++) {
        at.registers[index] = slots[index];
        asm("");  // A call to memcpy would cost more than these few words.
      }
    }
    for (; index < function->local_count; index++) {
      at.registers[index] = Value::nil();
      asm("");
    }
    bool is_bound =
        info.bits == function->simple_call || (is_proc && function->simple_call == 0 && !info.has_keywords());
    if (!is_bound && bind_arguments(function, {slots, info}, is_proc, at.registers).failed) [[unlikely]]
      goto failed_to_start;
  }
  if (reinterpret_cast<uintptr_t>(frame) < __atomic_load_n(&current.stack_limit, __ATOMIC_RELAXED)) [[unlikely]] {
    if (handle_poll(!function->is_core()).failed) goto failed_to_start;
    if (is_safepoint_due() && !function->is_core()) frame->flags |= Frame::switches_flag;
  }
  if ((function->image_flags & (FunctionImage::has_env | FunctionImage::walks_objects)) != 0) {
    if (function->walks_objects()) wipe_stale_copies(frame, {slots, info});
    if (function->has_env()) open_env(frame);
  }
  goto* active[*at.pc];

#define RUN(name, handler, ...)                                                                            \
  do_##name : {                                                                                            \
    Step step;                                                                                             \
    Decoder<void(__VA_ARGS__)>::apply(                                                                     \
        at.pc, [&](auto... operands) __attribute__((always_inline)) { step = handler(at, operands...); }); \
    if (step == Step::next) {                                                                              \
      at.pc += OperandList<void(__VA_ARGS__)>::length;                                                     \
      goto* active[*at.pc];                                                                                \
    }                                                                                                      \
    if (step == Step::jumped) goto* active[*at.pc];                                                        \
    if (step == Step::leaving) goto leaving;                                                               \
    if (step == Step::looping) goto looping;                                                               \
    goto unwinding;                                                                                        \
  }
#define INSTRUCTION(name, flow, ...) RUN(name, op_##name, __VA_ARGS__)
#define OPERATOR_INSTRUCTION(name, family, op, flow, ...) RUN(name, op_##family<Operator::op>, __VA_ARGS__)
#include "bytecode/instructions.def"
#undef RUN

leaving:
  result = at.registers[at.pc[1]];
  if (at.frame()->flags > Frame::lambda_flag) [[unlikely]]
    result = finish_frame(at.published(), result);
  current.frame = at.frame()->caller;
  return result;

looping : {
  if (at.frame()->function->walks_objects()) wipe_native_frame(at, __builtin_frame_address(0), __builtin_dwarf_cfa());
  // Compiled code may finish the loop beneath new frames, which would keep what a block left there in an earlier pass.
  heap::clear_dead_stack();
  LoopOutcome outcome = take_back_edge(at.published());
  if (outcome.kind == LoopOutcome::Kind::go_on) goto reload;
  if (outcome.kind == LoopOutcome::Kind::unwinding) goto unwinding;
  result = outcome.result;
  goto finishing;
}

unwinding:
  if (const Code* handler = find_handler(at.frame())) {
    at.frame()->pc = handler;
    goto reload;
  }
  result = Unwind{};
finishing:
  result = finish_frame(at.frame(), result);
  current.frame = at.frame()->caller;
  return result;

failed_to_start:
  current.frame = at.frame()->caller;
  return Unwind{};

observe:
  switch (observe_instruction(at.published())) {
    case Observation::proceed: break;
    case Observation::done: goto reload;
    case Observation::unwinding: goto unwinding;
  }

claim:
  if (current.is_parallel) claim_operands(at.published());
  goto* tables.unobserved[*at.pc];

redefined_operator:
  if (at.frame()->function->is_core()) goto* original[*at.pc];
  if (!run_redefined_operator(at.published())) goto unwinding;
reload:
  at.pc = at.frame()->pc;
  goto* active[*at.pc];
}

DispatchTables& dispatch_tables() {
  if (!tables.active) static_cast<void>(interpret(nullptr, {CallInfo::resume}, nullptr, nullptr));
  return tables;
}

Value resume(const Resumption& resumption) {
  auto* disguised = reinterpret_cast<Value*>(const_cast<Resumption*>(&resumption));
  return interpret(disguised, {CallInfo::resume}, nullptr, nullptr);
}

Value run_function(Function* function, Value self, Context* context, Env* env) {
  if (!function->sites) prepare_sites(function);
  Frame state{nullptr, function, context, function->code, env, nullptr, 0};
  return resume({state, &self, Resumption::Mode::start, {}, nullptr, Value::undefined()});
}

}  // namespace shinku
