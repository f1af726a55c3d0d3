// Mutex and ConditionVariable.
#include "core/thread/mutex.h"

#include <cmath>

#include "core/thread/arguments.h"
#include "heap/waiting.h"
#include "runtime/array.h"
#include "runtime/block.h"
#include "runtime/builtin.h"
#include "runtime/call.h"
#include "runtime/hash.h"
#include "runtime/scheduler.h"
#include "runtime/variables.h"

namespace shinku {

Module* mutex_class;

void Mutex::trace(Tracer& tracer) {
  tracer.visit(owner);
  tracer.visit(waiters);
}

bool Mutex::change_owner(Fiber* from, Fiber* to) {
  heap::write_barrier(this, Value(to).bits());
  auto* word = reinterpret_cast<Fiber**>(&owner);
  if (is_shared()) return __atomic_compare_exchange_n(word, &from, to, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  *word = to;
  return true;
}

bool Mutex::try_lock() {
  Fiber* holder = load_owner();
  if ((holder && holder->thread->is_alive()) || !change_owner(holder, current_fiber())) return false;
  current_thread()->held_mutex_count++;
  return true;
}

// Those that fibers wait for. A thread notices by itself that an owner has died, but a fiber has to be told.
static Hash* mutexes_awaited_by_fibers() {
  static Hash* mutexes;
  return made_once(mutexes, new_identity_hash);
}

// Whoever unlocks it either sees the count, or is seen to have unlocked it.
Status Mutex::wait_for_turn() {
  GlobalLock lock;
  if (current_scheduler()) mutexes_awaited_by_fibers()->store_identical(this, this);
  __atomic_fetch_add(&waiting_count, 1, __ATOMIC_SEQ_CST);
  Fiber* holder = load_owner();
  Status status =
      holder && holder->thread->is_alive() ? waiters.wait(this, never, !holder->thread->is_ending) : success;
  if (__atomic_sub_fetch(&waiting_count, 1, __ATOMIC_SEQ_CST) == 0) mutexes_awaited_by_fibers()->remove_identical(this);
  return status;
}

Status Mutex::release_for_fibers() {
  if (current_thread()->held_mutex_count == 0 || mutexes_awaited_by_fibers()->size() == 0) return success;
  for (Value each : TRY(call(mutexes_awaited_by_fibers(), "keys"_sym)).as<Array>()->elements()) {
    auto* mutex = each.as<Mutex>();
    Fiber* holder = mutex->load_owner();
    if (holder && holder->thread == current_thread() && mutex->change_owner(holder, nullptr))
      mutex->waiters.wake_first();
  }
  return success;
}

Status Mutex::lock() {
  if (current_thread()->in_trap) return raise(classes.thread_error, "can't be called from trap context");
  while (!try_lock()) {
    if (is_owned()) return raise(classes.thread_error, "deadlock; recursive locking");
    Fiber* holder = load_owner();
    bool is_held_here = holder && holder->thread == current_thread();
    if (is_held_here && !current_scheduler()) {
      return raise(classes.thread_error, "deadlock; lock already owned by another fiber belonging to the same thread");
    }
    if (is_held_here || !is_shared() || !spin_until([this] { return !load_owner(); })) TRY(wait_for_turn());
  }
  return success;
}

Status Mutex::unlock() {
  if (!is_owned()) {
    return raise(classes.thread_error, "Attempt to unlock a mutex which is ",
                 is_locked() ? "locked by another thread/fiber" : "not locked");
  }
  change_owner(current_fiber(), nullptr);
  current_thread()->held_mutex_count--;
  if (__atomic_load_n(&waiting_count, __ATOMIC_SEQ_CST) == 0) return success;
  GlobalLock lock;
  waiters.wake_first();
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
  while (!mutex->try_lock()) {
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
  GlobalLock lock;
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
