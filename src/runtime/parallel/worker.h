// A Worker is a native thread that runs Ruby, as the other threads see it. This header also declares what the files of
// the threads' protocol need from each other:
//
//   turns.cpp        which threads run, and whether one at a time
//   global_lock.cpp  who has the lock
//   ownership.cpp    how an object's state changes
//   safepoints.cpp   where a thread does what the others ask
//   lock_groups.cpp  which threads may be inside mutexes at once
#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "heap/access.h"
#include "heap/barrier.h"
#include "heap/world.h"
#include "runtime/threads/thread.h"

namespace shinku {

// CRuby's. Nobody waits longer for a thread that would rather go on.
constexpr Deadline time_slice = 100 * millisecond;

// What a thread is to do at its next safepoint. It may decline those that are only wanted.
namespace asks {
enum : uint32_t {
  lock_idle = 1,  // Its own reminder that it may be done with the lock.
  lock_wanted = 2,
  lock_due = 4,
  pause_wanted = 8,  // While the lock's holder changes an object's state.
  pause_due = 16,
  turn_wanted = 32,
  turn_due = 64,
  parallel_wanted = 128,
  due = lock_due | pause_due | turn_due,
};
}

struct Worker {
  enum class Status : uint8_t {
    parked,  // It is blocked, or in line for a turn. It relies on no object's state.
    running,
    paused,   // At a safepoint.
    waiting,  // For the lock, between two safepoints.
  };

  ThreadState* state = nullptr;
  std::atomic<Status> status = Status::parked;
  std::atomic<uint32_t> asks = 0;
  std::atomic<uint32_t> pause_count = 0;
  Wakeup wakeup;
  Worker* next_in_line = nullptr;
  Deadline since = 0;  // It got its turn, or got in line.
  Deadline uncounted_waste = 0;
  uint32_t parking_delays = 0;  // Safepoints at which it could not park the lock, since it took it.
  uint8_t owner_id = 0;
  bool is_alone = true;  // In its present turn.
  bool is_new = false;
  bool is_dozing = false;
  bool has_left = true;         // It is blocked, and not in line.
  Wakeup* asleep_on = nullptr;  // Another thread has put it in line while it sleeps on this.

  // While it is waiting:
  bool is_midway = false;    // In C++ that may rely on anything that it has claimed.
  bool is_updating = false;  // It has read something that it is about to write.
  const void* stack_top = nullptr;

  // The guard must be held, unless it is the running thread's own.
  void ask(uint32_t what);
  // Processor time that running in parallel has cost it. The guard must not be held.
  void add_waste(Deadline duration);
};
extern constinit thread_local Worker this_worker;

// Waits where the code around does not expect a collection.
template <class Wait>
void wait_unannounced(Wait wait) {
  uint64_t collections = heap::collection_count();
  heap::run_stopped(wait);
  if (heap::collection_count() != collections) heap::log_cells_in_use();
}

namespace turns {

// Owner ids start at one.
constexpr size_t most_owners = 120;

// Of every change of status, of the line and of owner ids. Nobody waits for anything while holding it.
extern std::mutex guard;
// These need the guard.
const std::vector<Worker*>& active_workers();
Worker* worker_with_id(uint8_t owner_id);  // Null once it has ended.
void set_status(Worker::Status status);
// The next change of any status raises this thread's wakeup.
void watch_statuses(bool watches);
// A thread that sleeps until it has the lock leaves its processor to another.
void set_dozing(bool is_dozing);

[[nodiscard]] bool may_end_turn_early(bool is_using_lock);
// Raises what a blocked thread sleeps on, but not until there is a turn for it.
void wake_in_turn(Worker& sleeper, Wakeup& wakeup);
// Goes to the end of the line, if there is one.
void rotate();
// For --thread-stress: what the thread owns becomes the objects of one that has ended. It must lack the lock.
void disown_objects();
// If nothing has happened since the thread was asked to.
bool try_going_parallel();
void count_waste(Deadline duration);

}  // namespace turns

namespace global_lock {

// These take the lock. The first gives up rather than wait for long, or lose an object meanwhile.
[[nodiscard]] bool try_to_take();
void take(bool is_midway);
void take_while_free();
// Lets a thread that is waiting run to its next safepoint, and takes the lock back.
void lend(Worker& borrower, bool is_midway);
[[nodiscard]] bool is_borrowed();
// From now on, others may take it unless this thread soon needs it again.
void park();
// Goes on holding it until another thread asks.
void keep();
// If this thread has it or has parked it. The guard must be held.
void release();
// Nobody else takes it within this time, unless the thread blocks.
void reserve_for(Deadline duration);
[[nodiscard]] bool is_in_use();
// Whether this thread has it or has parked it.
[[nodiscard]] bool is_own();
// In the child of a fork.
void reset();

}  // namespace global_lock

namespace ownership {

// False where claims are skipped: in the collector, under the runtime's lock, and in an extension's blocking region.
[[nodiscard]] bool can_claim();
// Whether its state allows the access. may_access also says no when a locked object's epoch needs renewing.
[[nodiscard]] bool allows(const Cell* cell, Access access);
// Fills the thread's table for the turn that it has just got.
void start_turn(const Worker& worker);
// The thread has taken the lock, or is letting go of it.
void open_locked_objects(Deadline now);
void close_locked_objects();
// Whether a Hold or an update that is under way needs the lock. The first cannot see the innermost frames.
[[nodiscard]] bool may_need_lock();
[[nodiscard]] bool needs_lock();
[[nodiscard]] bool is_updating_under_lock();
void forget_updates();
// Stands still while the lock's holder changes states, unless it may decline and is updating the object in question.
void pause(bool may_decline);

}  // namespace ownership

}  // namespace shinku
