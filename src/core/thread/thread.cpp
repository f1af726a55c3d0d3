// Thread: what must be atomic or needs the native thread. The rest is in thread.rb.
#include "runtime/threads/thread.h"

#include <unistd.h>

#include <atomic>
#include <cmath>
#include <cstdio>

#include "core/exception/backtrace.h"
#include "core/thread/arguments.h"
#include "core/thread/locals.h"
#include "core/thread/mutex.h"
#include "heap/world.h"
#include "runtime/calls/block.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/calls/tracing.h"
#include "runtime/parallel/thread_statistics.h"
#include "runtime/parallel/turns.h"
#include "runtime/threads/ractor.h"
#include "runtime/threads/scheduler.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "runtime/values/string.h"

namespace shinku {

// Each Ractor has its own.
static Thread* local_main_thread() { return other_ractor() ? other_ractor()->thread : main_thread; }

static Status launch(Thread* thread, CallArguments arguments, Block* block) {
  set_ivar(thread, "body"_sym, proc_of(block));
  set_ivar(thread, "arguments"_sym, pack_arguments(arguments));
  TRY(call_primitive("inherit_thread_settings"_sym, thread));
  if (Array* masks = current_thread()->masks) thread->masks.set(thread, new_array(masks->elements()));
  Hold lock;
  TRY(start_thread(thread));
  TRY(call_primitive("inherit_fiber_storage"_sym, thread->root_fiber.get()));
  return success;
}

static Value thread_new(Value klass, CallArguments arguments, Block* block) {
  Thread* thread = Thread::create(klass.as<Module>());
  TRY(send(thread, "initialize"_sym, arguments, block));
  if (thread->state != Thread::State::unborn) return thread;
  return raise(classes.thread_error, "uninitialized thread - check '", klass, "#initialize'");
}

static Value initialize(Value self, CallArguments arguments, Block* block) {
  if (!block) return raise(classes.thread_error, "must be called with a block");
  if (self.as<Thread>()->state != Thread::State::unborn)
    return raise(classes.thread_error, "already initialized thread");
  TRY(launch(self.as<Thread>(), arguments, block));
  return self;
}

static Value start(Value klass, CallArguments arguments, Block* block) {
  if (!block) return raise(classes.argument_error, "tried to create Proc object without a block");
  return initialize(Thread::create(klass.as<Module>()), arguments, block);
}

// A parameter of type Thread* would hold the global lock throughout.
static Value run_body(Value thread) {
  TRY(take_interrupts(false));
  TRY(fire_event({events::thread_begin}));
  Value result =
      call_with_packed(get_ivar(thread, "body"_sym).as<Proc>(), get_ivar(thread, "arguments"_sym).as<Array>());
  if (result.is_unwind()) result = confine_jump();
  UnwindReason reason = current.unwinding;
  TRY(fire_event({events::thread_end}));
  current.unwinding = reason;
  return result;
}

// Whatever is raised in it from now on could only cut short the report of how it ended.
static Value refuse_interrupts(Value /*self*/) {
  push_mask(total_mask());
  return Value::nil();
}

// Waking a fiber takes Ruby, which a dead thread cannot run.
static Value wake_waiting_fibers(Thread* thread) {
  thread->is_ending = true;
  TRY(Mutex::release_for_fibers());
  thread->joiners.wake_fibers();
  return Value::nil();
}

static Value join(Thread* self, Optional<Value> timeout) {
  if (self == current_thread()) return raise(classes.thread_error, "Target thread must not be current thread");
  if (self == local_main_thread()) return raise(classes.thread_error, "Target thread must not be main thread");
  if (timeout && timeout->is_cell() && !timeout->is<String>() && !is_kind_of(*timeout, classes.numeric))
    timeout = {TRY(convert(*timeout, classes.float_class, "to_f"_sym))};
  Deadline deadline = TRY(deadline_for_timeout(timeout.value_or(Value::nil())));
  while (self->is_alive()) {
    TRY(self->joiners.wait(self, deadline, !self->is_ending));
    if (self->is_alive() && monotonic_now() >= deadline) return Value::nil();
  }
  Value error = get_ivar_or_nil(self, "error"_sym);
  return error.is_nil() ? Value(self) : raise_exception(error);
}

static Value value(Thread* self) {
  TRY(join(self, {}));
  return get_ivar_or_nil(self, "value"_sym);
}

static Value interrupt(Thread* thread, Value exception) {
  take_lock();
  if (!thread->is_alive()) return Value::nil();
  interrupt_thread(thread, exception);
  if (thread == current_thread()) TRY(take_interrupts(false));
  return Value::nil();
}

static Value thread_raise(Value self, CallArguments arguments, Block* /*block*/) {
  auto* thread = self.as<Thread>();
  if (!thread->is_alive()) return Value::nil();
  TRY(interrupt(thread, TRY(exception_to_deliver(arguments))));
  turns::pass();
  return Value::nil();
}

static Value kill(Thread* self) {
  if (self->is_being_killed) return self;
  if (self == main_thread) return call_primitive("exit"_sym, Value::boolean(true));
  if (self == current_thread()) {
    self->is_being_killed = true;
    return unwind(UnwindKind::kill, Value::nil(), self);
  }
  TRY(interrupt(self, Value::nil()));
  return self;
}

static Value wakeup(Thread* self) {
  if (!self->is_alive()) return raise(classes.thread_error, "killed thread");
  end_sleep(self);
  return self;
}

static Value pass(Value /*self*/) {
  if (has_other_threads()) turns::pass();
  TRY(take_interrupts(false));
  return Value::nil();
}

static Value stop(Value /*self*/) {
  if (living_threads->size() == 1) {
    return raise(classes.thread_error, "stopping only thread\n\tnote: use sleep to stop forever");
  }
  TRY(sleep_until_woken(never, true));
  return Value::nil();
}

static Value sleep(Value /*self*/, Optional<Value> duration) {
  Deadline start = monotonic_now();
  if (Cell* scheduler = current_scheduler()) {
    TRY(duration ? call(scheduler, "kernel_sleep"_sym, *duration) : call(scheduler, "kernel_sleep"_sym));
  } else {
    TRY(sleep_until_woken(TRY(deadline_for_interval(duration.value_or(Value::nil()))), false));
  }
  return Value::fixnum(std::lround(static_cast<double>(monotonic_now() - start) / 1e9));
}

// The main thread still waits for the others to end, but they see it as dead.
static std::atomic<bool> has_main_ended;
static bool seems_alive(Thread* thread) { return thread->is_alive() && !(has_main_ended && thread == main_thread); }

static Value mark_main_ended(Value /*self*/) {
  has_main_ended = true;
  return Value::nil();
}

static Value state(Thread* thread) {
  if (!seems_alive(thread)) return "dead"_sym;
  if (thread->state == Thread::State::stuck) return "sleep_forever"_sym;
  if (thread->state == Thread::State::sleeping) return "sleep"_sym;
  return thread->is_being_killed ? "aborting"_sym : "run"_sym;
}

static Value with_mask(Hash* mask, Block* block) {
  Thread* thread = current_thread();
  auto look_again = [] {
    review_interrupts();
    return take_interrupts(false);
  };
  push_mask(mask);
  // What is pending arrives once the block is under way, as CRuby has no check at its start.
  thread->spares_next_check = thread->interrupts && thread->interrupts->size() > 0;
  review_interrupts();
  Value result = yield(block, Value::nil());
  thread->spares_next_check = false;
  if (!result.is_unwind() && look_again().failed) result = Unwind{};
  (void)thread->masks->pop();
  UnwindReason reason = current.unwinding;
  TRY(look_again());
  current.unwinding = reason;
  return result;
}

static Value pending_interrupts(Thread* thread) {
  return thread->interrupts ? new_array(thread->interrupts->elements()) : new_array();
}

static Fiber* fiber_of(Value value) {
  if (value == Value(current.thread)) return current_fiber();
  take_lock();
  auto* thread = value.as<Thread>();
  return thread->native_state ? static_cast<Fiber*>(thread->native_state->fiber) : thread->root_fiber.get();
}

// nil if it has not started.
static Value thread_fiber(Value thread) { return Value::cell_or_nil(fiber_of(thread)); }

Value fiber_local(Value thread, Symbol name) {
  Fiber* fiber = fiber_of(thread);
  Hash* locals = fiber ? get_ivar(fiber, "locals"_sym).try_as<Hash>() : nullptr;
  Value value = locals ? locals->find_identical(name) : Value::undefined();
  return value.is_undefined() ? Value::nil() : value;
}

static Value get_local(Value self, LookupName name) { return fiber_local(self, name.existing); }

template <BacktraceForm Form>
static Value backtrace(Thread* self, Rest arguments) {
  if (!self->is_alive()) return Value::nil();
  if (!self->native_state) return new_array();
  return select_backtrace(fiber_of(self), Form, arguments, 0, 0);
}

static Value native_thread_id(Thread* self) {
  return self->native_state ? Value::fixnum(self->native_id) : Value::nil();
}

static Value get_current(Value /*self*/) { return current.thread; }
static Value get_main(Value /*self*/) { return main_thread; }
static Value get_local_main(Value /*self*/) { return local_main_thread(); }
static Value list(Value /*self*/) {
  take_lock();
  return new_array(living_threads->elements());
}
static Value is_alive(Thread* self) { return Value::boolean(seems_alive(self)); }
static Value get_ignore_deadlock(Value /*self*/) { return Value::boolean(ignores_deadlock); }

static Value set_ignore_deadlock(Value /*self*/, Value ignores) {
  ignores_deadlock = ignores.is_truthy();
  return ignores;
}

static Value take_global_lock(Value /*self*/) {
  take_lock();
  return Value::nil();
}

static Value configure_threads(Value is_serial, Value stress, Value keeps_statistics) {
  thread_options = {is_serial.is_truthy(), stress.is_truthy(), keeps_statistics.is_truthy()};
  turns::apply_stress();
  return Value::nil();
}

static Value report_thread_statistics(Value /*self*/) {
  if (thread_options.keeps_statistics) std::fputs(thread_statistics::report().c_str(), stderr);
  return Value::nil();
}

// The Hash in a hidden variable, made at first use.
static Value table_of(Value object, ToSymbol name) {
  if (Value table = get_ivar_or_nil(object, name); table.is_truthy()) return table;
  claim(object.as_cell(), Access::write);
  if (!get_ivar_or_nil(object, name).is_truthy()) set_ivar(object.as_cell(), name, new_hash());
  return get_ivar(object, name);
}

BUILTINS {
  adopt_main_thread();
  Module* thread = classes.thread;
  set_allocator(thread, nullptr);
  define_singleton_method(thread, "new", thread_new);
  define_singleton_method(thread, "start", start);
  define_singleton_method(thread, "fork", start);
  define_singleton_method(thread, "current", get_current);
  define_singleton_method(thread, "main", get_local_main);
  define_singleton_method(thread, "pass", pass);
  define_singleton_method(thread, "stop", stop);
  define_singleton_method(thread, "ignore_deadlock", get_ignore_deadlock);
  define_singleton_method(thread, "ignore_deadlock=", set_ignore_deadlock);
  define_private_method(thread, "initialize", initialize);
  define_method(thread, "join", join);
  define_method(thread, "value", value);
  define_method(thread, "raise", thread_raise);
  define_method(thread, "kill", kill);
  define_method(thread, "wakeup", wakeup);
  define_method(thread, "alive?", is_alive);
  define_method(thread, "[]", get_local);
  define_method(thread, "backtrace", backtrace<BacktraceForm::strings>);
  define_method(thread, "backtrace_locations", backtrace<BacktraceForm::locations>);
  define_method(thread, "native_thread_id", native_thread_id);
  define_module_function(classes.kernel, "sleep", sleep);
  define_primitive("take_lock", take_global_lock);
  define_primitive("configure_threads", configure_threads);
  define_primitive("report_thread_statistics", report_thread_statistics);
  define_primitive("table_of", table_of);
  define_primitive("current_thread", get_current);
  define_primitive("main_thread", get_main);
  define_primitive("local_main_thread", get_local_main);
  define_primitive("living_threads", list);
  define_primitive("thread_run_body", run_body);
  define_primitive("refuse_interrupts", refuse_interrupts);
  define_primitive("wake_waiting_fibers", wake_waiting_fibers);
  define_primitive("mark_main_ended", mark_main_ended);
  define_primitive("thread_state", state);
  define_primitive("thread_fiber", thread_fiber);
  define_primitive("thread_interrupt", interrupt);
  define_primitive("thread_join", join);
  define_primitive("thread_kill", kill);
  define_primitive("thread_pending_interrupts", pending_interrupts);
  define_primitive("with_interrupt_mask", with_mask);
}

}  // namespace shinku
