// Sleeping and blocking. A thread that waits gives up its turn and the global lock, and counts as stopped for the
// collector.
//
// A sleep is a wait on the thread's futex. A system call is broken off by a signal, which a timer repeats until the
// call has returned: a single one could arrive just before the call starts.
#include <linux/futex.h>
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
#include "runtime/array.h"
#include "runtime/call.h"
#include "runtime/errors.h"
#include "runtime/global_lock.h"
#include "runtime/module.h"
#include "runtime/scheduler.h"
#include "runtime/string.h"
#include "runtime/thread.h"
#include "runtime/turns.h"
#include "runtime/wait_observer.h"

namespace shinku {
namespace {

constexpr int wake_signal = SIGVTALRM;
constexpr int64_t nanoseconds_per_second = 1'000'000'000;

enum WakeWord : uint32_t { about_to_sleep, woken, in_futex };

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

void signal_futex(Thread* thread) {
  if (__atomic_exchange_n(&thread->wake_word, woken, __ATOMIC_SEQ_CST) != in_futex) return;
  syscall(SYS_futex, &thread->wake_word, FUTEX_WAKE_PRIVATE, 1);
}

// A thread on another processor often answers sooner than this one could fall asleep.
void wait_on_futex(Thread* thread, Deadline deadline) {
  auto is_woken = [thread] { return __atomic_load_n(&thread->wake_word, __ATOMIC_SEQ_CST) == woken; };
  if (deadline == never && turns::has_processor_to_spare() && spin_until(is_woken)) return;
  uint32_t expected = about_to_sleep;
  if (!__atomic_compare_exchange_n(&thread->wake_word, &expected, in_futex, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
    return;
  timespec until = to_timespec(deadline);
  syscall(SYS_futex, &thread->wake_word, FUTEX_WAIT_BITSET_PRIVATE, in_futex, deadline == never ? nullptr : &until,
          nullptr, FUTEX_BITSET_MATCH_ANY);
}

}  // namespace

bool ignores_deadlock = false;
std::atomic<void (*)(int64_t start)> wait_observer;

timespec to_timespec(int64_t nanoseconds) {
  return {nanoseconds / nanoseconds_per_second, nanoseconds % nanoseconds_per_second};
}

Deadline monotonic_now() {
  timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * nanoseconds_per_second + time.tv_nsec;
}

Deadline deadline_after(double seconds) {
  if (seconds < 0) return never;
  constexpr double century = 100 * 365.25 * 86400;
  return monotonic_now() + static_cast<int64_t>(std::min(century, seconds) * nanoseconds_per_second);
}

void wake(Thread* thread) {
  take_lock();
  if (thread->state != Thread::State::sleeping && thread->state != Thread::State::stuck) return;
  if (thread->in_system_call) return;
  set_state(thread, Thread::State::running);
  signal_futex(thread);
}

void rouse(Thread* thread) {
  signal_futex(thread);
  if (__atomic_load_n(&thread->in_system_call, __ATOMIC_SEQ_CST)) set_wake_timer(thread, {{0, 1'000'000}, {0, 1}});
}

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
  __atomic_store_n(&thread->wake_word, about_to_sleep, __ATOMIC_SEQ_CST);
  // A handler may bring about what the caller waits for, so the caller looks again first.
  if (is_interrupted()) return take_interrupts(true);
  TRY(take_interrupts(true));

  set_state(thread, deadline == never && can_deadlock ? Thread::State::stuck : Thread::State::sleeping);
  check_for_deadlock();
  without_turn([&] { wait_on_futex(thread, deadline); });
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

void wake_up(Thread* thread) {
  take_lock();
  thread->woken = true;
  wake(thread);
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
  timespec left = to_timespec(std::max<int64_t>(deadline - monotonic_now(), 0));
  return ppoll(entries, count, deadline == never ? nullptr : &left, nullptr);
}

}  // namespace shinku
