// The life of a thread. Sleeping and blocking are in thread_wait.cpp, and polls in thread_state.cpp.
#include "runtime/threads/thread.h"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstring>

#include "heap/collector.h"
#include "heap/world.h"
#include "runtime/calls/builtin.h"
#include "runtime/errors/crash_report.h"
#include "runtime/parallel/global_lock.h"
#include "runtime/parallel/turns.h"
#include "runtime/parallel/worker.h"
#include "runtime/threads/native_stack.h"
#include "runtime/threads/native_threads.h"
#include "runtime/threads/wait_observer.h"
#include "runtime/values/array.h"

namespace shinku {

Thread* main_thread = nullptr;
Array* living_threads = nullptr;
static constinit std::atomic<bool> has_company;  // For those who lack the lock.

namespace {

// For which a thread that has started another goes on first, as it would on CRuby.
constexpr Deadline head_start = millisecond;

void trace_threads(Tracer& tracer) {
  if (!living_threads) return;
  tracer.visit(living_threads);
  for (Value thread : living_threads->elements()) {
    const ThreadState* state = thread.as<Thread>()->native_state;
    if (!state) continue;
    tracer.visit(state->error);
    tracer.visit(state->unwinding.value);
    tracer.visit(state->unwinding.target);
    tracer.visit(state->fiber);
  }
}

void attach(const void* stack_base, const char* low_end) {
  set_stack_bounds(reinterpret_cast<uintptr_t>(stack_base), reinterpret_cast<uintptr_t>(low_end) + stack_reserve_bytes);
  current.error = Value::nil();
  heap::attach_thread(&current, stack_base);
}

void enlist(Thread* thread) {
  Fiber* fiber = Fiber::create(classes.fiber);
  fiber->thread.set(fiber, thread);
  thread->root_fiber.set(thread, fiber);
  thread->state = Thread::State::running;
  living_threads->push(thread);
  has_company = living_threads->size() > 1;
}

void enter(Thread* thread) {
  take_lock();
  thread->native_state = &current;
  thread->worker = &this_worker;
  thread->native_id = gettid();
  current.thread = thread;
  enter_root_fiber(thread->root_fiber);
}

void mark_dead(Thread* thread) {
  if (thread->native_state) static_cast<Fiber*>(thread->native_state->fiber)->abandon();
  thread->root_fiber->abandon();
  thread->native_state = nullptr;
  thread->state = Thread::State::dead;
}

void delist(Thread* thread) {
  Values all = living_threads->elements();
  size_t index = all.size() - 1;
  while (all[index] != Value(thread)) index--;
  living_threads->splice(index, 1, {});
  has_company = living_threads->size() > 1;
  mark_dead(thread);
}

void run_thread(void* data) {
  auto* thread = static_cast<Thread*>(data);
  heap::run_stopped([] { turns::enter_first(); });
  enter(thread);
  for (TurnEvent event : {TurnEvent::started, TurnEvent::ready, TurnEvent::resumed}) announce(event);
  if (thread->interrupts) post_request(&current, requests::interrupt);
  (void)call_primitive("run_thread"_sym, thread);

  take_lock();
  delist(thread);
  thread->joiners.wake_all();
  // Those who wait for its mutexes find that the owner is dead.
  if (thread->held_mutex_count > 0) {
    for (Value other : living_threads->elements()) wake_to_recheck(other.as<Thread>());
  }
  check_for_deadlock();
  if (thread->wake_timer >= 0) syscall(SYS_timer_delete, thread->wake_timer);
  for (TurnEvent event : {TurnEvent::suspended, TurnEvent::exited}) announce(event);
  current.thread = nullptr;
  turns::leave_last();
}

// The native thread may have run another before.
void native_thread_main(void* thread) {
  current = {};
  new (&this_worker) Worker;
  pthread_attr_t attributes;
  void* low_end = nullptr;
  size_t bytes = 0;
  pthread_getattr_np(pthread_self(), &attributes);
  pthread_attr_getstack(&attributes, &low_end, &bytes);
  pthread_attr_destroy(&attributes);

  CrashStack crash_stack;
  // The collector scans from the base down, and has no business in the other stack.
  attach(&crash_stack, static_cast<char*>(low_end));
  shinku_call_on_stack(thread, run_thread, nullptr);
  heap::detach_thread();
}

}  // namespace

void Thread::trace(Tracer& tracer) {
  tracer.visit(root_fiber);
  tracer.visit(interrupts);
  tracer.visit(masks);
  tracer.visit(scheduler);
  tracer.visit(joiners);
}

// The main thread gets a stack of its own too, so that its depth does not depend on the environment.
int run_main_thread(int (*body)()) {
  struct Run {
    int (*body)();
    char* stack;
    int status;
  } run{body, map_stack(main_stack_bytes()), 1};
  if (!run.stack) {
    perror("shinku: no memory for a stack");
    return 1;
  }
  CrashStack crash_stack;
  install_crash_report();
  auto start = [](void* data) {
    auto* run = static_cast<Run*>(data);
    attach(run->stack + main_stack_bytes(), run->stack);
    turns::start_with_this_thread();
    heap::add_roots(trace_threads);
    run->status = run->body();
  };
  shinku_call_on_stack(&run, start, run.stack + main_stack_bytes());
  return run.status;
}

bool has_other_threads() { return has_company.load(std::memory_order_relaxed); }

void adopt_main_thread() {
  living_threads = new_array();
  main_thread = Thread::create(classes.thread);
  enlist(main_thread);
  enter(main_thread);
}

Status start_thread(Thread* thread) {
  if (!turns::prepare_for_thread())
    return raise(classes.thread_error, "can't create Thread: ", std::string_view(strerror(EAGAIN)));
  take_lock();
  global_lock::reserve_for(head_start);
  enlist(thread);

  int error = native_threads::start(native_thread_main, thread, thread_stack_bytes());
  if (error == 0) return success;
  delist(thread);
  return raise(classes.thread_error, "can't create Thread: ", std::string_view(strerror(error)));
}

void become_only_thread() {
  heap::forget_other_threads();
  native_threads::forget_idle();
  turns::start_with_this_thread();
  main_thread = current_thread();
  main_thread->native_id = gettid();
  main_thread->wake_timer = -1;
  main_thread->root_fiber.set(main_thread, current_fiber());
  current_fiber()->resumer.set(current_fiber(), nullptr);
  main_thread->scheduler.set(main_thread, nullptr);
  main_thread->interrupts.set(main_thread, nullptr);
  set_ivar(current.fiber, "is_nonblocking"_sym, Value::boolean(false));
  discard_pending_signals();
  forget_stuck_threads();
  for (Value thread : living_threads->elements()) {
    if (thread != Value(main_thread)) mark_dead(thread.as<Thread>());
  }
  living_threads->resize(0);
  living_threads->push(main_thread);
  has_company = false;
}

StackPosition position_of_thread(const Thread* thread) {
  const ThreadState* state = thread->native_state;
  return {state->frame, heap::stopping_frame_of(state), state->stack_base};
}

Unwind confine_jump() {
  UnwindReason reason = current.unwinding;
  if (reason.kind == UnwindKind::break_block) {
    return raise_local_jump("break from proc-closure", "break"_sym, reason.value);
  }
  if (reason.kind == UnwindKind::return_block) return raise_local_jump("unexpected return", "return"_sym, reason.value);
  return {};
}

}  // namespace shinku
