#include "runtime/global_lock.h"

#include <chrono>
#include <condition_variable>
#include <mutex>

#include "runtime/thread.h"

namespace shinku::global_lock {
namespace {

constexpr std::chrono::milliseconds time_slice{50};

struct Waiter {
  ThreadState* state;
  Waiter* next = nullptr;
  std::condition_variable turn{};
};

struct Lock {
  std::mutex guard;
  ThreadState* holder = nullptr;
  Waiter* first = nullptr;
  Waiter* last = nullptr;
};
constinit Lock lock;

}  // namespace

void acquire() {
  std::unique_lock guard(lock.guard);
  if (!lock.holder) {
    lock.holder = &current;
    return;
  }
  Waiter waiter{&current};
  (lock.first ? lock.last->next : lock.first) = &waiter;
  lock.last = &waiter;
  while (lock.holder != &current) {
    if (lock.first != &waiter) {
      waiter.turn.wait(guard);
    } else if (waiter.turn.wait_for(guard, time_slice) == std::cv_status::timeout && lock.holder != &current) {
      post_request(lock.holder, requests::pass_lock);
    }
  }
  // The next in line starts timing this thread's slice.
  if (lock.first) lock.first->turn.notify_one();
}

void release() {
  std::lock_guard guard(lock.guard);
  Waiter* next = lock.first;
  lock.holder = next ? next->state : nullptr;
  if (!next) return;
  lock.first = next->next;
  next->turn.notify_one();
}

bool is_contended() { return __atomic_load_n(&lock.first, __ATOMIC_RELAXED) != nullptr; }

void reset() { new (&lock) Lock{{}, &current}; }

}  // namespace shinku::global_lock
