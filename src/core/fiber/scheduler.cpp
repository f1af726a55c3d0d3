// The primitives of scheduler.rb, and the operation that blocking_operation_wait is given.
#include "runtime/threads/scheduler.h"

#include <utility>

#include "core/fiber/offload.h"
#include "core/system/system_call.h"
#include "runtime/calls/call.h"
#include "runtime/parallel/runtime_lock.h"

namespace shinku {
namespace {

struct Operation : Native<Operation> {
  enum class State : uint8_t { queued, running, finished, withdrawn };

  std::function<long()> work;
  void (*undo)(long) = nullptr;
  int64_t result = 0;
  State state = State::queued;
};

Value perform(Operation* self) {
  if (self->state != Operation::State::queued) {
    return raise(classes.runtime_error, "Blocking operation has already been executed!");
  }
  self->state = Operation::State::running;
  Value result = blocking_result_or_errno(std::ref(self->work));
  bool is_wanted = self->state != Operation::State::withdrawn;
  if (is_wanted) self->state = result.is_unwind() ? Operation::State::queued : Operation::State::finished;
  self->result = TRY(result).as_fixnum();
  if (!is_wanted && self->undo && self->result >= 0) self->undo(self->result);
  return Value::nil();
}

Module* operation_class() {
  static Module* klass;
  return made_once(klass, [] {
    Module* made = new_class(classes.object);
    set_allocator(made, nullptr);
    define_method(made, "call", perform);
    return made;
  });
}

Value thread_scheduler(Value /*self*/) { return Value::cell_or_nil(current_thread()->scheduler); }
Value scheduler_in_use(Value /*self*/) { return Value::cell_or_nil(current_scheduler()); }
Value scheduler_with_hook(ToSymbol hook) { return Value::cell_or_nil(TRY(scheduler_for(hook))); }

Value set_thread_scheduler(Value scheduler) {
  current_thread()->scheduler.set(current_thread(), scheduler.is_cell() ? scheduler.as_cell() : nullptr);
  return scheduler;
}

}  // namespace

Value offload(std::function<long()> work, void (*undo)(long)) {
  Cell* scheduler = TRY(scheduler_for("blocking_operation_wait"_sym));
  if (!scheduler) return blocking_result_or_errno(std::ref(work));
  Operation* operation = Operation::create(operation_class());
  operation->work = work;
  operation->undo = undo;
  Value outcome = call(scheduler, "blocking_operation_wait"_sym, operation);
  claim(operation, Access::write);
  bool has_finished = std::exchange(operation->state, Operation::State::withdrawn) == Operation::State::finished;
  if (outcome.is_unwind() && has_finished && undo && operation->result >= 0) undo(operation->result);
  TRY(outcome);
  return has_finished ? Value::fixnum(operation->result) : blocking_result_or_errno(std::ref(work));
}

BUILTINS {
  define_primitive("thread_scheduler", thread_scheduler);
  define_primitive("set_thread_scheduler", set_thread_scheduler);
  define_primitive("current_scheduler", scheduler_in_use);
  define_primitive("scheduler_for", scheduler_with_hook);
}

}  // namespace shinku
