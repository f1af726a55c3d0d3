// Ruby's threads, which are native threads: starting and ending them, putting them to sleep and interrupting them.
// Whoever waits for a condition, or makes one hold, does so under the global lock.
#pragma once

#include "runtime/calls/frame.h"
#include "runtime/threads/fiber.h"
#include "runtime/threads/wakeup.h"

struct pollfd;

namespace shinku {

// The bits of ThreadState::requests.
namespace requests {
enum : uint32_t {
  safepoint = 1,  // See Worker::asks.
  interrupt = 2,
  signal = 4,
  finalize = 8,
  pause = 16,
  reload = 32,  // Compiled code is to drop what it has read of the heap.
};
}
// Makes the thread take its next poll. Any thread or signal handler may call it.
void post_request(ThreadState* state, uint32_t request);
void set_stack_bounds(uintptr_t base, uintptr_t floor);
inline bool has_request(uint32_t request) {
  return (__atomic_load_n(&current.requests, __ATOMIC_SEQ_CST) & request) != 0;
}
bool take_request(uint32_t request);
// Lowers the limit that a request has raised, unless one is left.
void refresh_stack_limit();

// poll(2), for use inside run_blocking.
int poll_until(pollfd* entries, size_t count, Deadline deadline);

// Those that wait for something, in order of arrival: threads, and fibers that a scheduler has put aside. Each is a
// sleeper, as scheduler.h makes them. The list is a member of the cell that is passed as owner.
class WaitList {
 public:
  // As sleep_once, or the scheduler's `block` if there is one and it may be used, while the sleeper is listed.
  Status wait(Cell* owner, Deadline deadline, bool may_use_scheduler = true);
  void add(Cell* owner, Value sleeper);
  // False if it was not listed.
  bool remove(Value sleeper);
  // nil if there is none.
  Value take_first();
  // Waking a fiber runs its scheduler's Ruby, so the owner must be in order first.
  void wake_first();
  void wake_all();
  void wake_fibers();
  [[nodiscard]] size_t size() const;

 private:
  Field<Array*> sleepers_;
};

struct Thread : Native<Thread> {
  static constexpr Guard guard = Guard::lock;

  enum class State : uint8_t {
    unborn,
    running,
    sleeping,
    stuck,  // Only another thread can end its sleep.
    dead,
  };

  Field<Fiber*> root_fiber;
  Field<Array*> interrupts;  // Exceptions that it is to raise, and nil for a kill.
  Field<Array*> masks;       // The Hashes of Thread.handle_interrupt, innermost last.
  Field<Cell*> scheduler;
  WaitList joiners;
  ThreadState* native_state = nullptr;  // Null unless its native thread has started.
  struct Worker* worker = nullptr;
  Wakeup wakeup;
  uint32_t held_mutex_count = 0;
  int native_id = 0;
  int wake_timer = -1;  // Makes its system calls fail with EINTR.
  bool in_system_call = false;
  bool woken = false;  // By Thread#wakeup, as opposed to anything that only makes it look around.
  bool is_being_killed = false;
  bool is_ending = false;  // Its block has ended, and it wakes no more fibers.
  bool in_trap = false;
  bool spares_next_check = false;  // For interrupts, unless that is at a blocking call.
  State state = State::unborn;

  void trace(Tracer& tracer);
  [[nodiscard]] bool is_alive() const { return state != State::dead; }
};

inline Thread* current_thread() { return static_cast<Thread*>(current.thread); }
extern Thread* main_thread;
extern Array* living_threads;
extern bool ignores_deadlock;
// It needs no lock, and so may be out of date.
bool has_other_threads();

// Once the classes exist.
void adopt_main_thread();
// The new thread calls the primitive run_thread.
Status start_thread(Thread* thread);
// In the child of a fork: the running thread becomes the main and only one.
void become_only_thread();
// Of the fiber that another thread is running. The world must be stopped.
StackPosition position_of_thread(const Thread* thread);
// At the base of a thread or fiber: turns a break or return that is unwinding into an exception.
Unwind confine_jump();

// Sleeps until wake_to_recheck, the deadline or an interrupt, which it then takes. Callers loop until their condition
// holds. With no deadline it counts towards a deadlock, unless can_deadlock is false.
Status sleep_once(Deadline deadline, bool can_deadlock = true);
void wake_to_recheck(Thread* thread);
// Sleeps until end_sleep or the deadline, and says whether it was woken.
Result<bool> sleep_until_woken(Deadline deadline, bool can_deadlock);
void end_sleep(Thread* thread);

// The main thread gets a fatal error if all threads are stuck.
void check_for_deadlock();
// In the child of a fork, where they no longer exist.
void forget_stuck_threads();

// Makes the thread raise the exception, or die for nil, as soon as its masks allow.
void interrupt_thread(Thread* thread, Value exception);
// Takes what is pending for this thread. at_blocking_call includes what is masked as :on_blocking.
Status take_interrupts(bool at_blocking_call);
// Ends the thread's sleep or system call so that it sees its requests. A signal handler may call it.
void interrupt_wait(Thread* thread);
// For a signal handler: the main thread will call the primitive handle_signal.
void post_signal(int number);
bool has_pending_signals();
void discard_pending_signals();

}  // namespace shinku
