#include "runtime/threads/scheduler.h"

#include <algorithm>

#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "runtime/values/integer.h"

namespace shinku {
namespace {

bool can_wake(Value sleeper) {
  Fiber* fiber = fiber_of_sleeper(sleeper);
  if (!fiber) return sleeper.as<Thread>()->is_alive();  // A fork leaves dead ones behind.
  return fiber->thread->is_alive() && fiber->thread->scheduler;
}

// It is called in the middle of unlocking, perhaps on the way out with an exception, and an interrupt could make it
// lose the fiber for good. So interrupts wait, and its own error becomes one.
void unblock(Fiber* fiber, Value blocker) {
  Cell* scheduler = fiber->thread->scheduler;
  if (!scheduler) return;
  Thread* thread = current_thread();
  UnwindReason reason = current.unwinding;
  Value error = current.error;
  push_mask(total_mask());
  bool has_failed = call(scheduler, "unblock"_sym, blocker, fiber).is_unwind();
  (void)thread->masks->pop();
  if (has_failed && current.unwinding.kind == UnwindKind::raise) interrupt_thread(thread, current.unwinding.value);
  review_interrupts();
  current.error = error;
  current.unwinding = reason;
}

Status block(Cell* scheduler, Cell* blocker, Deadline deadline) {
  double seconds = static_cast<double>(std::max<Deadline>(deadline - monotonic_now(), 0)) / 1e9;
  TRY(call(scheduler, "block"_sym, blocker, deadline == never ? Value::nil() : new_float(seconds)));
  return success;
}

}  // namespace

Cell* current_scheduler() {
  Cell* scheduler = current_thread()->scheduler;
  return scheduler && get_ivar_or_nil(current.fiber, "is_nonblocking"_sym).is_truthy() ? scheduler : nullptr;
}

Result<Cell*> scheduler_for(Symbol hook) {
  Cell* scheduler = current_scheduler();
  return scheduler && TRY(responds_to(scheduler, hook, true)) ? scheduler : nullptr;
}

Value current_sleeper(Value blocker) {
  return current_scheduler() ? Value(array_of(current.fiber, blocker)) : Value(current.thread);
}

Fiber* fiber_of_sleeper(Value sleeper) {
  return sleeper.is<Array>() ? sleeper.as<Array>()->at(0).as<Fiber>() : nullptr;
}

void wake_sleeper(Value sleeper, bool ends_sleep) {
  if (Fiber* fiber = fiber_of_sleeper(sleeper)) return unblock(fiber, sleeper.as<Array>()->at(1));
  if (ends_sleep) {
    end_sleep(sleeper.as<Thread>());
  } else {
    wake_to_recheck(sleeper.as<Thread>());
  }
}

Status yield_if_interrupted() {
  Thread* thread = current_thread();
  if (!thread->scheduler || !current_scheduler()) return success;
  TRY(take_interrupts(true));
  if (!thread->interrupts || thread->interrupts->size() == 0 || !thread->masks) return success;
  if (thread->masks->at(thread->masks->size() - 1) == Value(total_mask())) return success;
  TRY(call_primitive("yield_to_scheduler"_sym));
  return success;
}

Hash* total_mask() {
  static Hash* mask;
  return made_once(mask, [] {
    Hash* timings = new_identity_hash();
    timings->store_identical(classes.object, "never"_sym);
    return timings;
  });
}

void push_mask(Hash* mask) {
  Thread* thread = current_thread();
  if (!thread->masks) thread->masks.set(thread, new_array());
  thread->masks->push(mask);
}

void review_interrupts() {
  Array* pending = current_thread()->interrupts;
  if (pending && pending->size() > 0) post_request(&current, requests::interrupt);
}

Status WaitList::wait(Cell* owner, Deadline deadline, bool may_use_scheduler) {
  bool lacked_lock = current.lacks_lock;
  Hold lock;
  if (lacked_lock) return success;  // What it is waiting for may have happened while it waited for the lock.
  Cell* scheduler = may_use_scheduler ? current_scheduler() : nullptr;
  Value sleeper = scheduler ? current_sleeper(owner) : Value(current.thread);
  add(owner, sleeper);
  Status status = scheduler ? block(scheduler, owner, deadline) : sleep_once(deadline);
  bool was_woken = !remove(sleeper);
  // It must not take with it a turn that it will not use.
  if (status.failed && was_woken) wake_first();
  return status;
}

void WaitList::add(Cell* owner, Value sleeper) {
  if (!sleepers_) sleepers_.set(owner, new_array());
  sleepers_->push(sleeper);
}

bool WaitList::remove(Value sleeper) {
  Values all = sleepers_->elements();
  auto found = std::find(all.begin(), all.end(), sleeper);
  if (found == all.end()) return false;
  sleepers_->splice(found - all.begin(), 1, {});
  return true;
}

size_t WaitList::size() const { return sleepers_ ? sleepers_->size() : 0; }

Value WaitList::take_first() {
  while (size() > 0) {
    Value sleeper = sleepers_->shift();
    if (can_wake(sleeper)) return sleeper;
  }
  return Value::nil();
}

void WaitList::wake_first() {
  if (Value sleeper = take_first(); !sleeper.is_nil()) wake_sleeper(sleeper);
}

// A fiber may be back in the list by the time that the next is woken.
void WaitList::wake_all() {
  for (size_t count = size(); count > 0; count--) wake_first();
}

void WaitList::wake_fibers() {
  if (size() == 0) return;
  for (Value sleeper : new_array(sleepers_->elements())->elements()) {
    if (fiber_of_sleeper(sleeper) && remove(sleeper)) wake_sleeper(sleeper);
  }
}

}  // namespace shinku
