#include "runtime/threads/fiber.h"

#include <atomic>

#include "heap/collector.h"
#include "heap/thread_sanitizer.h"
#include "heap/world.h"
#include "runtime/calls/block.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/tracing.h"
#include "runtime/modules/module.h"
#include "runtime/parallel/global_lock.h"
#include "runtime/threads/native_stack.h"
#include "runtime/threads/thread.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"

namespace shinku {
namespace {

// What a stack is taken to cost, so that abandoned fibers bring a collection on.
constexpr size_t typical_stack_bytes = size_t{16} << 10;

std::atomic<size_t> stack_count;

// Nothing allocates between the two halves of a switch, so these are no roots.
constinit thread_local FiberMessage message_in_flight{};
constinit thread_local Fiber* fiber_just_left;

FiberMessage arrive(uintptr_t stack_base, uintptr_t stack_floor) {
  set_stack_bounds(stack_base, stack_floor);
  heap::set_stack_base(reinterpret_cast<const void*>(stack_base));
  if (fiber_just_left->state == Fiber::State::finished) fiber_just_left->abandon();
  return message_in_flight;
}

void depart(Fiber* target, FiberMessage message) {
  Fiber* fiber = current_fiber();
  // Its stack has changed without barriers, and from now on only the fiber's own trace finds it.
  heap::write_barrier(fiber, Value(fiber).bits());
  message_in_flight = message;
  fiber_just_left = fiber;
  current.fiber = target;
  thread_sanitizer::switch_stack(target->stack, target->state == Fiber::State::created);
  target->state = Fiber::State::running;
  shinku_switch_stack(&fiber->stack_pointer, target->stack_pointer);
}

Value run_body(Fiber* fiber, FiberMessage message) {
  return call_with_packed(fiber->body, TRY(accept_message(message)).as<Array>());
}

[[noreturn]] void enter_fiber() {
  Fiber* fiber = current_fiber();
  auto low_end = reinterpret_cast<uintptr_t>(fiber->stack);
  current.frame = nullptr;
  current.error = Value::nil();
  current.guards = nullptr;
  current.holds = nullptr;
  current.in_trace_hook = false;
  FiberMessage first = arrive(low_end + fiber_stack_bytes, low_end + stack_reserve_bytes);

  FiberMessage last{FiberMessage::Kind::value, run_body(fiber, first)};
  if (last.value.is_unwind()) {
    if (current.unwinding.kind == UnwindKind::kill && current.unwinding.target == Value(fiber)) {
      last.value = Value::nil();
    } else {
      (void)confine_jump();
      last.kind = FiberMessage::Kind::unwind;
    }
  }
  if (fiber == fiber->thread->root_fiber) {
    bool has_failed = last.kind == FiberMessage::Kind::unwind && current.unwinding.kind == UnwindKind::raise;
    (void)call_primitive("end_root_fiber"_sym, has_failed ? current.unwinding.value : Value::nil());
  }
  Fiber* next = leave_to_resumer();
  fiber->state = Fiber::State::finished;
  depart(next, last);
  __builtin_unreachable();
}

}  // namespace

Fiber::~Fiber() { abandon(); }

void Fiber::trace(Tracer& tracer) {
  tracer.visit(thread);
  tracer.visit(body);
  tracer.visit(resumer);
  tracer.visit(resumed);
  tracer.visit(first_scope);
  tracer.visit(specials);
  if (state == State::suspended) {
    tracer.visit_conservatively(stack_pointer, reinterpret_cast<const void*>(position.stack_base));
  }
}

void Fiber::abandon() {
  if (stack || state == State::running || state == State::suspended) stack_count--;
  if (stack) return_fiber_stack(stack);
  stack = nullptr;
  is_yielding = false;
  state = State::finished;
}

Array* pack_arguments(CallArguments arguments) {
  if (arguments.info.has_keywords()) return new_array(arguments.with_keyword_hash().values());
  Array* packed = new_array(arguments.count() + 1);
  packed->append(arguments.values());
  packed->push(Value::nil());
  return packed;
}

Value call_with_packed(Proc* body, Array* packed) {
  if (Env* env = body->block->env) current_fiber()->first_scope.set(current_fiber(), env->outermost());
  Values arguments = packed->elements();
  return call_block(body->block,
                    make_arguments(arguments.first(arguments.size() - 1), arguments.back().try_as<Hash>()));
}

void enter_root_fiber(Fiber* fiber) {
  fiber->state = Fiber::State::running;
  current.fiber = fiber;
  stack_count++;
}

Status reserve_stack(Fiber* fiber) {
  char* stack = take_fiber_stack();
  if (!stack) {
    heap::collect(heap::Collection::major);
    stack = take_fiber_stack();
  }
  if (!stack) return raise(classes.fiber_error, "can't allocate machine stack to fiber");
  heap::count_external_bytes(typical_stack_bytes);
  fiber->stack = stack;
  stack_count++;
  fiber->stack_pointer = prepare_stack(stack + fiber_stack_bytes, enter_fiber);

  return success;
}

Value accept_message(FiberMessage message) {
  UnwindReason reason = current.unwinding;
  TRY(fire_event({events::fiber_switch}));
  if (message.kind == FiberMessage::Kind::unwind) {
    return reason.kind == UnwindKind::raise ? raise_exception(reason.value)
                                            : unwind(reason.kind, reason.value, reason.target);
  }
  if (message.kind == FiberMessage::Kind::raise) return raise_exception(message.value);
  if (message.kind == FiberMessage::Kind::kill) return unwind(UnwindKind::kill, Value::nil(), message.value);
  return message.value;
}

Value switch_to_fiber(Fiber* target, FiberMessage message) {
  Fiber* fiber = current_fiber();
  // The suspended stack keeps these, and with them $!.
  uintptr_t stack_floor = current.stack_floor;
  Value error = current.error;
  RecursionGuard* guards = current.guards;
  bool in_trace_hook = current.in_trace_hook;
  Hold* holds = current.holds;
  fiber->position = {current.frame, __builtin_frame_address(0), current.stack_base};
  fiber->state = Fiber::State::suspended;
  depart(target, message);
  current.frame = fiber->position.frame;
  current.error = error;
  current.guards = guards;
  current.in_trace_hook = in_trace_hook;
  message = arrive(fiber->position.stack_base, stack_floor);
  current.holds = holds;
  restore_holds();
  return accept_message(message);
}

bool has_other_stacks() { return stack_count > 1; }

Fiber* leave_to_resumer() {
  Fiber* fiber = current_fiber();
  Fiber* next = fiber->resumer;
  if (next) {
    fiber->resumer.set(fiber, nullptr);
    next->resumed.set(next, nullptr);
    return next;
  }
  // It was transferred to, so control returns to the end of the chain that the root fiber has resumed.
  next = fiber->thread->root_fiber;
  while (next->resumed) next = next->resumed;
  return next;
}

}  // namespace shinku
