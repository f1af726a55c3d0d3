// Sections are mostly short, so whoever finds the lock free may take it. A thread that has waited for a whole time
// slice asks the holder to pass it on, and is then handed it in person. With --gvl that is the only way, so threads
// take turns.
#include "runtime/global_lock.h"

#include <condition_variable>
#include <mutex>

#include "heap/waiting.h"
#include "heap/world.h"
#include "runtime/thread.h"

namespace shinku::global_lock {

bool is_in_use;
bool is_permanent;

namespace {

struct Waiter {
  ThreadState* state;
  bool is_owed_turn;
  Waiter* next = nullptr;
  std::condition_variable turn{};
};

struct Lock {
  std::atomic<ThreadState*> holder = nullptr;
  std::mutex guard;  // Of the line.
  std::atomic<Waiter*> first = nullptr;
  Waiter* last = nullptr;
};
constinit Lock lock;

std::chrono::milliseconds time_slice() { return std::chrono::milliseconds(is_permanent ? 100 : 1); }

bool try_to_take() {
  ThreadState* nobody = nullptr;
  return !lock.holder.load(std::memory_order_relaxed) && lock.holder.compare_exchange_strong(nobody, &current);
}

void wait_in_line() {
  std::unique_lock guard(lock.guard);
  Waiter waiter{&current, is_permanent};
  if (lock.first) {
    lock.last->next = &waiter;
  } else {
    lock.first = &waiter;
  }
  lock.last = &waiter;
  waiter.turn.wait(guard, [&] { return lock.first == &waiter; });
  auto deadline = std::chrono::steady_clock::now() + time_slice();
  while (lock.holder != &current && !try_to_take()) {
    if (waiter.turn.wait_until(guard, deadline) == std::cv_status::no_timeout) continue;
    waiter.is_owed_turn = true;
    deadline = std::chrono::steady_clock::now() + time_slice();
    // The holder cannot end meanwhile: it needs the guard to let go.
    if (ThreadState* holder = lock.holder; holder && holder != &current) post_request(holder, requests::pass_lock);
  }
  lock.first = waiter.next;
  if (waiter.next) waiter.next->turn.notify_one();
}

}  // namespace

void acquire() {
  // With the world stopped, nobody else could run anyway.
  if (heap::has_stopped_world() || try_to_take()) return;
  if (is_permanent || !spin_until(try_to_take)) heap::run_stopped([] { wait_in_line(); });
}

void release() {
  if (heap::has_stopped_world()) return;
  if (!lock.first) {
    lock.holder = nullptr;
    if (!lock.first) return;
  }
  std::lock_guard guard(lock.guard);
  Waiter* first = lock.first;
  if (lock.holder == &current) lock.holder = first && first->is_owed_turn ? first->state : nullptr;
  if (first) first->turn.notify_one();
}

bool is_contended() { return lock.first.load(std::memory_order_relaxed) != nullptr; }

void reset() { new (&lock) Lock{is_in_use && current.lock_depth > 0 ? &current : nullptr}; }

}  // namespace shinku::global_lock
