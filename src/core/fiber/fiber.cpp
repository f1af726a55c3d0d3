// Fiber: which switches are allowed. runtime/threads/fiber.h makes them.
#include "core/exception/backtrace.h"
#include "core/thread/arguments.h"
#include "runtime/calls/block.h"
#include "runtime/calls/builtin.h"
#include "runtime/values/array.h"

namespace shinku {

using Kind = FiberMessage::Kind;

static Value set_up(Fiber* fiber, Block* block) {
  if (!block) return raise(classes.argument_error, "tried to create Proc object without a block");
  if (fiber->thread) return raise(classes.fiber_error, "already initialized fiber");
  fiber->body.set(fiber, proc_of(block));
  fiber->thread.set(fiber, current_thread());
  return fiber;
}

static FiberMessage message_for(Fiber* target, CallArguments arguments) {
  if (target->state == Fiber::State::created) return {Kind::value, pack_arguments(arguments)};
  Values values = arguments.info.has_keywords() ? arguments.with_keyword_hash().values() : arguments.values();
  return {Kind::value, values.empty() ? Value::nil() : values.size() == 1 ? values[0] : new_array(values)};
}

static Status check_reachable(Fiber* fiber) {
  if (!fiber->thread) return raise(classes.fiber_error, "uninitialized Fiber");
  if (fiber->thread != current_thread()) return raise(classes.fiber_error, "fiber called across threads");
  return success;
}

static const char* reason_not_to_resume(Fiber* fiber) {
  if (fiber->is_yielding || fiber->state == Fiber::State::created) return nullptr;
  if (fiber->state == Fiber::State::finished) return "a terminated fiber";
  if (fiber == current.fiber) return "the current fiber";
  if (fiber->resumer) return "a resumed fiber (double resume)";
  return fiber->resumed ? "a resuming fiber" : "a transferring fiber";
}

static Value resume_with(Fiber* target, FiberMessage message) {
  TRY(check_reachable(target));
  if (const char* reason = reason_not_to_resume(target))
    return raise(classes.fiber_error, "attempt to resume ", reason);
  if (target->state == Fiber::State::created) TRY(reserve_stack(target));
  target->is_yielding = false;
  target->resumer.set(target, current_fiber());
  current_fiber()->resumed.set(current_fiber(), target);
  return switch_to_fiber(target, message);
}

static Value transfer_with(Fiber* target, FiberMessage message) {
  TRY(check_reachable(target));
  if (target->resumed) return raise(classes.fiber_error, "attempt to transfer to a resuming fiber");
  if (target->is_yielding) return raise(classes.fiber_error, "attempt to transfer to a yielding fiber");
  if (target->state == Fiber::State::finished) return raise(classes.fiber_error, "dead fiber called");
  if (target->state == Fiber::State::created) TRY(reserve_stack(target));
  return target == current.fiber ? accept_message(message) : switch_to_fiber(target, message);
}

static Value resume(Value self, CallArguments arguments, Block* /*block*/) {
  return resume_with(self.as<Fiber>(), message_for(self.as<Fiber>(), arguments));
}

static Value transfer(Value self, CallArguments arguments, Block* /*block*/) {
  return transfer_with(self.as<Fiber>(), message_for(self.as<Fiber>(), arguments));
}

static Value fiber_yield(Value /*self*/, CallArguments arguments, Block* /*block*/) {
  Fiber* fiber = current_fiber();
  if (!fiber->resumer) return raise(classes.fiber_error, "attempt to yield on a not resumed fiber");
  FiberMessage message = message_for(fiber->resumer, arguments);
  fiber->is_yielding = true;
  return switch_to_fiber(leave_to_resumer(), message);
}

// It goes to the innermost fiber that the target is waiting for.
static Value interrupt(Fiber* target, FiberMessage message) {
  while (target->resumed) target = target->resumed;
  return target->is_yielding ? resume_with(target, message) : transfer_with(target, message);
}

static Value fiber_raise(Value self, CallArguments arguments, Block* /*block*/) {
  Value exception = TRY(exception_to_deliver(arguments));
  auto* fiber = self.as<Fiber>();
  if (fiber->state == Fiber::State::created)
    return raise(classes.fiber_error, "cannot raise exception on unborn fiber");
  return interrupt(fiber, {Kind::raise, exception});
}

static Value kill(Fiber* self) {
  if (self->thread && self->thread != current_thread()) {
    return raise(classes.fiber_error, "Attempt to kill a fiber belonging to another thread");
  }
  if (self->state == Fiber::State::created) self->abandon();
  if (self->state != Fiber::State::finished) TRY(interrupt(self, {Kind::kill, self}));
  return self;
}

static Value is_alive(Fiber* self) {
  if (!self->thread) TRY(check_reachable(self));
  return Value::boolean(self->state != Fiber::State::finished);
}

static Value state(Fiber* fiber) {
  const Symbol names[] = {"created"_sym, "resumed"_sym, "suspended"_sym, "terminated"_sym};
  return names[static_cast<size_t>(fiber->state)];
}

template <BacktraceForm Form>
static Value backtrace(Fiber* self, Rest arguments) {
  if (self->state == Fiber::State::finished) return Value::nil();
  if (self->state == Fiber::State::created) return new_array();
  return select_backtrace(self, Form, arguments, 0, 0);
}

static Value body(Fiber* fiber) { return Value::cell_or_nil(fiber->body); }
static Value get_current(Value /*self*/) { return current.fiber; }

BUILTINS {
  Module* fiber = classes.fiber;
  set_allocator(fiber, Fiber::allocate);
  define_singleton_method(fiber, "yield", fiber_yield);
  define_singleton_method(fiber, "current", get_current);
  define_method(fiber, "resume", resume);
  define_method(fiber, "transfer", transfer);
  define_method(fiber, "raise", fiber_raise);
  define_method(fiber, "kill", kill);
  define_method(fiber, "alive?", is_alive);
  define_method(fiber, "backtrace", backtrace<BacktraceForm::strings>);
  define_method(fiber, "backtrace_locations", backtrace<BacktraceForm::locations>);
  define_primitive("current_fiber", get_current);
  define_primitive("fiber_set_up", set_up);
  define_primitive("fiber_state", state);
  define_primitive("fiber_body", body);
}

}  // namespace shinku
