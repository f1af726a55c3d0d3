// Sleeping and blocking. A thread that waits gives up its turn and the global lock, and counts as stopped for the
// collector.
//
// A sleep is a wait on the thread's futex. A system call is broken off by a signal, which a timer repeats until the
// call has returned: a single one could arrive just before the call starts.
#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <ctime>

#include "heap/collector.h"
#include "heap/waiting.h"
#include "heap/world.h"
#include "runtime/calls/call.h"
#include "runtime/errors/errors.h"
#include "runtime/modules/module.h"
#include "runtime/parallel/global_lock.h"
#include "runtime/parallel/turns.h"
#include "runtime/parallel/worker.h"
#include "runtime/threads/scheduler.h"
#include "runtime/threads/thread.h"
#include "runtime/threads/wait_observer.h"
#include "runtime/values/array.h"
#include "runtime/values/string.h"

namespace shinku {
namespace {

constexpr int wake_signal = SIGVTALRM;

size_t stuck_count = 0;

bool is_interrupted() { return has_request(requests::interrupt | requests::signal | requests::finalize); }

template <class Work>
void without_turn(Work work) {
  Deadline start = wait_observer.load(std::memory_order_relaxed) ? monotonic_now() : 0;
  heap::run_stopped([&] {
    turns::leave();
    work();
    turns::enter();
  });
  restore_holds();
  if (auto* observer = wait_observer.load(std::memory_order_relaxed)) observer(start);
}

void set_wake_timer(Thread* thread, itimerspec times) {
  syscall(SYS_timer_settime, thread->wake_timer, 0, &times, nullptr);
}

void on_wake_signal(int /*number*/) {
  int saved_errno = errno;
  Thread* thread = current_thread();
  if (thread && !(thread->in_system_call && is_interrupted())) set_wake_timer(thread, {});
  errno = saved_errno;
}

void create_wake_timer(Thread* thread) {
  struct sigaction action {};
  action.sa_handler = on_wake_signal;
  sigaction(wake_signal, &action, nullptr);
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = wake_signal;
  event._sigev_un._tid = thread->native_id;
  syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &thread->wake_timer);
}

void set_state(Thread* thread, Thread::State state) {
  stuck_count += (state == Thread::State::stuck) - (thread->state == Thread::State::stuck);
  thread->state = state;
}

// Another thread often answers sooner than this one could fall asleep and be woken. So if it did last time, this one
// asks for a while before it sleeps.
template <class IsOver, class Sleep>
void spin_or_sleep(IsOver is_over, Sleep sleep) {
  constexpr Deadline brief_wait = 150 * microsecond;
  static constinit thread_local bool was_brief = true;
  if (was_brief && spin_until(is_over)) return;
  Deadline start = monotonic_now();
  sleep();
  was_brief = monotonic_now() - start < brief_wait;
}

void await_wakeup(Wakeup& wakeup, Deadline deadline) {
  spin_or_sleep([&] { return wakeup.is_raised() || (deadline != never && monotonic_now() >= deadline); },
                [&] { wakeup.sleep_until(deadline); });
}

}  // namespace

bool ignores_deadlock = false;
std::atomic<void (*)(int64_t start)> wait_observer;

void wake_to_recheck(Thread* thread) {
  take_lock();
  if (thread->state != Thread::State::sleeping && thread->state != Thread::State::stuck) return;
  if (thread->in_system_call) return;
  set_state(thread, Thread::State::running);
  turns::wake_in_turn(*thread->worker, thread->wakeup);
}

void interrupt_wait(Thread* thread) {
  thread->wakeup.raise();
  if (__atomic_load_n(&thread->in_system_call, __ATOMIC_SEQ_CST)) set_wake_timer(thread, {{0, 1'000'000}, {0, 1}});
}

void forget_stuck_threads() { stuck_count = 0; }

void check_for_deadlock() {
  if (stuck_count < living_threads->size() || ignores_deadlock || has_pending_signals()) return;
  Value error = allocate_instance(classes.fatal);
  if (error.is_unwind()) return;
  set_ivar(error.as_cell(), "message"_sym, new_string("No live threads left. Deadlock?"));
  set_ivar(error.as_cell(), "is_deadlock"_sym, Value::boolean(true));
  interrupt_thread(main_thread, error);
}

Status sleep_once(Deadline deadline, bool can_deadlock) {
  Hold lock;
  Thread* thread = current_thread();
  thread->wakeup.lower();
  // A handler may bring about what the caller waits for, so the caller looks again first.
  if (is_interrupted()) return take_interrupts(true);
  TRY(take_interrupts(true));

  set_state(thread, deadline == never && can_deadlock ? Thread::State::stuck : Thread::State::sleeping);
  check_for_deadlock();
  without_turn([&] { await_wakeup(thread->wakeup, deadline); });
  set_state(thread, Thread::State::running);
  return take_interrupts(true);
}

Result<bool> sleep_until_woken(Deadline deadline, bool can_deadlock) {
  Hold lock;
  Thread* thread = current_thread();
  thread->woken = false;
  do {
    TRY(sleep_once(deadline, can_deadlock));
  } while (!thread->woken && monotonic_now() < deadline);
  return thread->woken;
}

void end_sleep(Thread* thread) {
  take_lock();
  thread->woken = true;
  wake_to_recheck(thread);
}

Result<long> run_blocking(long (*work)(void* data), void* data) {
  Thread* thread = current_thread();
  if (thread->wake_timer < 0) create_wake_timer(thread);
  TRY(yield_if_interrupted());
  while (true) {
    TRY(take_interrupts(true));
    long result = -1;
    int error = EINTR;
    __atomic_store_n(&thread->in_system_call, true, __ATOMIC_SEQ_CST);
    thread->state = Thread::State::sleeping;
    without_turn([&] {
      if (is_interrupted()) return;
      result = work(data);
      error = errno;
    });
    thread->state = Thread::State::running;
    __atomic_store_n(&thread->in_system_call, false, __ATOMIC_SEQ_CST);
    errno = error;
    if (result != -1 || error != EINTR) return result;
  }
}

Result<int> wait_for_descriptor(int descriptor, int events, double timeout_seconds) {
  Deadline deadline = deadline_after(timeout_seconds);
  pollfd entry{descriptor, static_cast<short>(events), 0};
  long count = TRY(run_blocking([&]() -> long { return poll_until(&entry, 1, deadline); }));
  if (count < 0) return raise_errno(errno);
  return entry.revents;
}

int poll_until(pollfd* entries, size_t count, Deadline deadline) {
  int result = 0;
  // Each try is a system call, so it gives way after each: the other end may be waiting for this processor.
  auto is_over = [&] {
    if ((result = ::poll(entries, count, 0)) != 0 || monotonic_now() >= deadline) return true;
    try_yielding_processor();
    return false;
  };
  spin_or_sleep(is_over, [&] {
    timespec left = to_timespec(std::max<int64_t>(deadline - monotonic_now(), 0));
    result = ppoll(entries, count, deadline == never ? nullptr : &left, nullptr);
  });
  return result;
}

}  // namespace shinku
