// Mutex and ConditionVariable.
#include "core/thread/mutex.h"

#include <cmath>

#include "core/thread/arguments.h"
#include "runtime/calls/block.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/modules/variables.h"
#include "runtime/threads/scheduler.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"

namespace shinku {

Module* mutex_class;

void Mutex::trace(Tracer& tracer) {
  tracer.visit(owner);
  tracer.visit(waiters);
}

bool Mutex::try_lock() {
  if (is_locked()) return false;
  owner.set(this, current_fiber());
  nesting.note_locked(++current_thread()->held_mutex_count);
  return true;
}

bool Mutex::try_lock_in_turn() {
  if (is_locked()) return false;
  nesting.enter_group();
  if (try_lock()) return true;
  lock_groups::leave();
  return false;
}

// Those that fibers wait for. A thread notices by itself that an owner has died, but a fiber has to be told.
static Hash* mutexes_awaited_by_fibers() {
  static Hash* mutexes;
  return made_once(mutexes, new_identity_hash);
}

// Its owner's thread may end until this one has the lock.
Status Mutex::wait_for_turn() {
  Hold lock;
  if (current_scheduler()) mutexes_awaited_by_fibers()->store_identical(this, this);
  waiting_count++;
  Status status = is_locked() ? waiters.wait(this, never, !owner->thread->is_ending) : success;
  if (--waiting_count == 0) mutexes_awaited_by_fibers()->remove_identical(this);
  return status;
}

Status Mutex::release_for_fibers() {
  if (current_thread()->held_mutex_count == 0 || mutexes_awaited_by_fibers()->size() == 0) return success;
  for (Value each : TRY(call(mutexes_awaited_by_fibers(), "keys"_sym)).as<Array>()->elements()) {
    auto* mutex = each.as<Mutex>();
    Hold hold(mutex);
    if (!mutex->owner || mutex->owner->thread != current_thread()) continue;
    mutex->owner.set(mutex, nullptr);
    mutex->waiters.wake_first();
  }
  return success;
}

Status Mutex::lock() {
  if (current_thread()->in_trap) return raise(classes.thread_error, "can't be called from trap context");
  while (!try_lock_in_turn()) {
    if (is_owned()) return raise(classes.thread_error, "deadlock; recursive locking");
    if (owner->thread == current_thread() && !current_scheduler()) {
      return raise(classes.thread_error, "deadlock; lock already owned by another fiber belonging to the same thread");
    }
    TRY(wait_for_turn());
  }
  return success;
}

Status Mutex::unlock() {
  if (!is_owned()) {
    return raise(classes.thread_error, "Attempt to unlock a mutex which is ",
                 is_locked() ? "locked by another thread/fiber" : "not locked");
  }
  owner.set(this, nullptr);
  nesting.note_unlocked(--current_thread()->held_mutex_count);
  if (waiting_count > 0) waiters.wake_first();
  return success;
}

static Value lock(Mutex* self) {
  TRY(self->lock());
  return self;
}

static Value unlock(Mutex* self) {
  TRY(self->unlock());
  return self;
}

static Value try_lock(Mutex* self) { return Value::boolean(self->try_lock()); }
static Value is_locked(Mutex* self) { return Value::boolean(self->is_locked()); }
static Value is_owned(Mutex* self) { return Value::boolean(self->is_owned()); }

static Value synchronize(Mutex* self, Block* block) {
  if (!block) return raise(classes.thread_error, "must be called with a block");
  TRY(self->lock());
  Value result = yield(block);
  TRY(self->unlock());
  return result;
}

// Whoever slept expects the lock back, even on the way out with an exception. So an interrupt has to wait.
static Status lock_again(Mutex* mutex, bool is_unwinding) {
  UnwindReason reason = current.unwinding;
  while (!mutex->try_lock_in_turn()) {
    if (!mutex->wait_for_turn().failed) continue;
    if (current_scheduler() || !rescue(classes.fatal).is_undefined()) return Unwind{};
    reason = current.unwinding;
    is_unwinding = true;
  }
  current.unwinding = reason;
  return is_unwinding ? Status(Unwind{}) : success;
}

// Whether it was woken, which a scheduler does not tell.
static Result<bool> sleep_with(Value duration, Deadline deadline) {
  Cell* scheduler = current_scheduler();
  if (!scheduler) return sleep_until_woken(deadline, true);
  TRY(call(scheduler, "kernel_sleep"_sym, duration));
  return true;
}

static Value sleep(Mutex* self, Optional<Value> duration) {
  Deadline deadline = TRY(deadline_for_interval(duration.value_or(Value::nil())));
  Deadline start = monotonic_now();
  Hold lock;
  TRY(self->unlock());
  Result<bool> woken = sleep_with(duration.value_or(Value::nil()), deadline);
  TRY(lock_again(self, woken.failed));
  return woken.value ? Value::fixnum(std::lround(static_cast<double>(monotonic_now() - start) / 1e9)) : Value::nil();
}

namespace {
struct ConditionVariable : Native<ConditionVariable> {
  WaitList waiters;

  void trace(Tracer& tracer) { tracer.visit(waiters); }
};
}  // namespace

static Value wait(ConditionVariable* self, Value mutex, Optional<Value> duration) {
  Hold lock;  // So that no signal comes between joining the list and falling asleep.
  Value sleeper = current_sleeper(mutex);
  self->waiters.add(self, sleeper);
  Value result = call(mutex, "sleep"_sym, duration.value_or(Value::nil()));
  self->waiters.remove(sleeper);
  return result;
}

static Value signal(ConditionVariable* self) {
  if (Value sleeper = self->waiters.take_first(); !sleeper.is_nil()) wake_sleeper(sleeper, true);
  return self;
}

static Value broadcast(ConditionVariable* self) {
  for (size_t count = self->waiters.size(); count > 0; count--) (void)signal(self);
  return self;
}

BUILTINS {
  Module* mutex = mutex_class = define_thread_class("Mutex", classes.object, Mutex::allocate);
  add_root(&mutex_class);
  define_method(mutex, "lock", lock);
  define_method(mutex, "unlock", unlock);
  define_method(mutex, "try_lock", try_lock);
  define_method(mutex, "locked?", is_locked);
  define_method(mutex, "owned?", is_owned);
  define_method(mutex, "synchronize", synchronize);
  define_method(mutex, "sleep", sleep);

  Module* condition = define_thread_class("ConditionVariable", classes.object, ConditionVariable::allocate);
  define_method(condition, "wait", wait);
  define_method(condition, "signal", signal);
  define_method(condition, "broadcast", broadcast);
}

Module* define_thread_class(std::string_view name, Module* superclass, Allocator allocator) {
  Module* klass = define_class(classes.thread, name, superclass);
  set_allocator(klass, allocator);
  define_constant(classes.object, name, klass);
  return klass;
}

}  // namespace shinku
