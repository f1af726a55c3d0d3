// Monitor, a lock that its owner may enter again. lib/monitor.rb has the rest.
#include "core/thread/mutex.h"
#include "loader/extension.h"
#include "runtime/calls/block.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"

namespace shinku {

namespace {
struct Monitor : Native<Monitor> {
  static constexpr Guard guard = Guard::none;  // A Hold on its Mutex covers it.

  Field<Mutex*> mutex;
  int64_t depth = 0;

  void trace(Tracer& tracer) { tracer.visit(mutex); }
};
}  // namespace

static Value allocate(Module* klass) {
  Monitor* monitor = Monitor::create(klass);
  monitor->mutex.set(monitor, Mutex::create(mutex_class));
  return monitor;
}

static Value try_enter(Monitor* self) {
  Hold hold(self->mutex);
  if (self->mutex->try_lock()) self->depth = 0;
  if (self->mutex->is_owned()) self->depth++;
  return Value::boolean(self->mutex->is_owned());
}

static Value enter(Monitor* self) {
  Hold hold(self->mutex);
  if (!self->mutex->is_owned()) {
    TRY(self->mutex->lock());
    self->depth = 0;
  }
  self->depth++;
  return Value::nil();
}

static Value check_owner(Monitor* self) {
  Hold hold(self->mutex);
  return self->mutex->is_owned() ? Value::nil() : raise(classes.thread_error, "current fiber not owner");
}

static Value exit(Monitor* self) {
  Hold hold(self->mutex);
  TRY(check_owner(self));
  if (--self->depth == 0) TRY(self->mutex->unlock());
  return Value::nil();
}

static Value synchronize(Monitor* self, Block* block) {
  if (!block) return raise_local_jump("no block given (yield)", "noreason"_sym, Value::nil());
  Hold hold(self->mutex);  // So that a thread that has the lock keeps it.
  TRY(enter(self));
  Value result = yield(block);
  TRY(exit(self));
  return result;
}

static Value wait_for_cond(Monitor* self, Value condition, Value timeout) {
  Hold hold(self->mutex);
  int64_t depth = self->depth;

  Value result = call(condition, "wait"_sym, self->mutex.get(), timeout);
  if (self->mutex->is_owned()) self->depth = depth;
  return Value::boolean(TRY(result).is_truthy());
}

static Value is_locked(Monitor* self) {
  Hold hold(self->mutex);
  return Value::boolean(self->mutex->is_locked());
}
static Value is_owned(Monitor* self) {
  Hold hold(self->mutex);
  return Value::boolean(self->mutex->is_owned());
}

EXTENSION("monitor") {
  Module* monitor = TRY(open_extension_class(classes.object, "Monitor"));
  set_allocator(monitor, allocate);
  define_method(monitor, "try_enter", try_enter);
  define_method(monitor, "enter", enter);
  define_method(monitor, "exit", exit);
  define_method(monitor, "synchronize", synchronize);
  define_method(monitor, "wait_for_cond", wait_for_cond);
  define_method(monitor, "mon_check_owner", check_owner);
  define_method(monitor, "mon_locked?", is_locked);
  define_method(monitor, "mon_owned?", is_owned);
  return success;
}

}  // namespace shinku
