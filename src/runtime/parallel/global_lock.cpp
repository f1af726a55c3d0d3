// At a safepoint the holder parks the lock. For some microseconds only that thread may take it back; after that any
// thread may take it, with no help from the holder. So a thread that keeps meeting locked objects keeps the lock, as it
// would on CRuby, and one that has moved on delays nobody. A thread that has waited for a whole time slice is handed
// the lock.
#include "runtime/parallel/global_lock.h"

#include <algorithm>

#include "heap/processor.h"
#include "heap/waiting.h"
#include "runtime/parallel/thread_statistics.h"
#include "runtime/parallel/turns.h"
#include "runtime/parallel/updates.h"
#include "runtime/parallel/worker.h"

namespace shinku {

namespace {

constexpr uintptr_t parked_bit = 1;
constexpr Deadline least_reservation = 2 * microsecond;
constexpr Deadline most_reservation = 8 * microsecond;
// After taking it back this often in a row, the holder parks it only when asked.
constexpr uint32_t busy_streak = 200;
// A thread that took its processor would soon want the lock too.
constexpr Deadline first_spin = 1500 * microsecond;
constexpr Deadline later_spin = 2 * most_reservation;
constexpr Deadline first_ask_interval = microsecond;
constexpr Deadline longest_ask_interval = 16 * microsecond;
// By then the holder may be waiting for this thread's processor.
constexpr Deadline spin_before_yielding = 20 * microsecond;

constexpr Deadline first_nap = 100 * microsecond;
constexpr Deadline longest_nap = 2 * millisecond;
// Rough costs, in processor time.
constexpr Deadline cost_of_taking = 150;
constexpr Deadline cost_of_nap = 5 * microsecond;

struct alignas(64) Lock {
  std::atomic<uintptr_t> holder = 0;  // A Worker.
  std::atomic<Deadline> reserved_until = 0;
  std::atomic<Deadline> changed_hands_at = 0;
  std::atomic<bool> is_holder_asked = false;
  std::atomic<Worker*> successor = nullptr;  // Nobody else may be next. It changes under the guard.
  std::atomic<Worker*> borrower = nullptr;
};
constinit Lock lock;

constinit thread_local uint32_t streak;

constinit thread_local Deadline own_reservation_end;

uintptr_t own_word() { return reinterpret_cast<uintptr_t>(&this_worker); }

void start_holding(Deadline now, bool had_it) {
  streak = had_it && now < lock.reserved_until.load(std::memory_order_relaxed) ? streak + 1 : 0;
  if (!had_it) lock.changed_hands_at.store(now, std::memory_order_relaxed);
  current.lacks_lock = false;
  this_worker.parking_delays = 0;
  ownership::open_locked_objects(now);
  bool reminds_itself = streak < busy_streak || thread_options.stress;
  lock.is_holder_asked.store(reminds_itself, std::memory_order_relaxed);
  if (reminds_itself) this_worker.ask(asks::lock_idle);
}

void stop_holding() {
  current.lacks_lock = true;
  ownership::close_locked_objects();
}

bool try_once(Deadline now) {
  uintptr_t seen = lock.holder.load();
  bool had_it = seen == (own_word() | parked_bit);
  if (seen != own_word()) {
    bool is_free = seen == 0 || ((seen & parked_bit) != 0 && now >= lock.reserved_until.load());
    Worker* successor = lock.successor.load(std::memory_order_relaxed);
    if (!had_it && (!is_free || (successor && successor != &this_worker))) return false;
    if (!lock.holder.compare_exchange_strong(seen, own_word())) return false;
  }
  start_holding(now, had_it);
  return true;
}

// The guard must be held, so that the holder cannot end.
void ask_holder(uint32_t what) {
  auto* holder = reinterpret_cast<Worker*>(lock.holder.load() & ~parked_bit);
  if (holder && holder != &this_worker) holder->ask(what);
}

template <class GivesUp>
bool spin_for_lock(Deadline duration, GivesUp gives_up) {
  Deadline start = monotonic_now();
  Deadline now = start;
  bool has_it = false;
  Deadline ask_interval = first_ask_interval;
  for (Deadline next_ask = start; !(has_it = try_once(now)) && now - start < duration && !gives_up();) {
    bool may_ask = now >= next_ask && global_lock::is_in_use() && !lock.is_holder_asked.load(std::memory_order_relaxed);
    if (may_ask && !lock.is_holder_asked.exchange(true)) {
      std::lock_guard guard(turns::guard);
      ask_holder(asks::lock_wanted);
      next_ask = now + ask_interval;
      ask_interval = std::min(ask_interval * 2, longest_ask_interval);
    }
    if (now - start >= spin_before_yielding) try_yielding_processor();
    for (int spin = 0; spin < 4; spin++) processor::pause();
    now = monotonic_now();
  }
  if (now != start || streak == 0) this_worker.add_waste(now - start + cost_of_taking);
  return has_it;
}

// False if the lock has come its way meanwhile.
bool start_dozing(Deadline waiting_since) {
  std::lock_guard guard(turns::guard);
  Deadline now = monotonic_now();
  this_worker.wakeup.lower();
  if (!lock.successor && now - waiting_since >= time_slice) lock.successor = &this_worker;
  if (try_once(now)) return false;
  if (lock.successor == &this_worker && now - lock.changed_hands_at >= time_slice) ask_holder(asks::lock_due);
  turns::set_dozing(true);
  return true;
}

void doze_until_taken() {
  Deadline start = monotonic_now();
  for (Deadline nap = first_nap; !spin_for_lock(later_spin, [] { return false; }) && start_dozing(start);) {
    this_worker.wakeup.sleep_until(monotonic_now() + nap);
    this_worker.add_waste(cost_of_nap);
    nap = std::min(nap * 2, longest_nap);
    std::lock_guard guard(turns::guard);
    turns::set_dozing(false);
  }
}

// Others may take its objects meanwhile, and go by what it says of itself.
template <class First>
void wait_for_lock(bool is_midway, First first) {
  Worker& worker = this_worker;
  worker.is_midway = is_midway;
  worker.is_updating = is_midway || is_instruction_updating();
  wait_unannounced([&] {
    worker.stack_top = __builtin_frame_address(0);
    std::unique_lock guard(turns::guard);
    turns::set_status(Worker::Status::waiting);
    first();
    guard.unlock();
    doze_until_taken();
    guard.lock();
    if (lock.successor == &worker) lock.successor = nullptr;
    turns::set_status(Worker::Status::running);
  });
}

}  // namespace

bool global_lock::try_to_take() {
  return !current.lacks_lock || spin_for_lock(first_spin, [] {
    return (this_worker.asks & (asks::pause_wanted | asks::pause_due)) != 0 || has_request(requests::pause);
  });
}

void global_lock::take(bool is_midway) {
  if (!try_to_take()) wait_for_lock(is_midway, [] {});
}

void global_lock::take_while_free() {
  lock.holder = own_word();
  start_holding(monotonic_now(), false);
}

// The borrower cannot stop waiting while this thread has the lock.
void global_lock::lend(Worker& borrower, bool is_midway) {
  wait_for_lock(is_midway, [&] {
    stop_holding();
    lock.successor = &this_worker;
    lock.borrower = &borrower;
    lock.holder = reinterpret_cast<uintptr_t>(&borrower);
    borrower.ask(asks::lock_due);
    borrower.wakeup.raise();
  });
}

bool global_lock::is_borrowed() { return lock.borrower == &this_worker; }

void global_lock::park() {
  if (is_borrowed()) return;
  Deadline reservation = streak < busy_streak ? least_reservation : most_reservation;
  Deadline end = thread_options.stress ? 0 : monotonic_now() + reservation;
  stop_holding();
  lock.reserved_until.store(std::max(end, own_reservation_end), std::memory_order_relaxed);
  lock.is_holder_asked.store(false, std::memory_order_relaxed);
  lock.holder.store(own_word() | parked_bit, std::memory_order_release);
}

void global_lock::keep() {
  if (!current.lacks_lock) lock.is_holder_asked.store(false, std::memory_order_relaxed);
}

void global_lock::release() {
  if (!current.is_parallel) return;
  ownership::forget_updates();
  own_reservation_end = 0;
  uintptr_t seen = lock.holder;
  if ((seen & ~parked_bit) != own_word()) return;
  if (!current.lacks_lock) {
    lock.borrower = nullptr;
    stop_holding();
  }
  Worker* next = lock.successor;
  if (!lock.holder.compare_exchange_strong(seen, reinterpret_cast<uintptr_t>(next))) return;
  for (Worker* worker : turns::active_workers()) {
    if (worker->is_dozing && (!next || worker == next)) return worker->wakeup.raise();
  }
}

void global_lock::reserve_for(Deadline duration) { own_reservation_end = monotonic_now() + duration; }

bool global_lock::is_in_use() {
  uintptr_t holder = lock.holder.load(std::memory_order_relaxed);
  return holder != 0 && (holder & parked_bit) == 0;
}

bool global_lock::is_own() { return (lock.holder & ~parked_bit) == own_word(); }

void global_lock::reset() { new (&lock) Lock; }

void take_lock_slowly() {
  if (!ownership::can_claim()) return;
  global_lock::take(current.holds != nullptr);

  thread_statistics::note_cause(nullptr);
}

// Waiting for the lock may lose what was claimed before it.
void restore_holds_slowly() {
  bool lacked_lock = false;
  do {
    lacked_lock = current.lacks_lock;
    for (const Hold* hold = current.holds; hold; hold = hold->outer)
      if (hold->object) {
        claim_first(hold->object, Access::write);
      } else {
        take_lock();
      }
  } while (lacked_lock && !current.lacks_lock);
}

}  // namespace shinku
