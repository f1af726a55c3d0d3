#include "runtime/threads/native_threads.h"

#include <pthread.h>

#include <algorithm>
#include <csignal>
#include <memory>
#include <mutex>
#include <vector>

#include "heap/machine.h"
#include "heap/stack_probe.h"
#include "heap/waiting.h"
#include "runtime/threads/wakeup.h"

namespace shinku::native_threads {

namespace {

// Each keeps its stack's addresses, and what it has touched of them.
size_t most_idle() {
  static const size_t most = heap::may_refuse_memory() ? 16 : 1024;
  return most;
}
constexpr Deadline longest_idling = 100 * millisecond;

struct PooledThread {
  Body body;
  void* data;
  Wakeup wakeup;
};

struct Pool {
  std::mutex mutex;
  std::vector<PooledThread*> idle;
};
Pool& pool = *new Pool;

// False if no work comes.
bool wait_for_work(PooledThread& pooled) {
  std::unique_lock lock(pool.mutex);
  if (pool.idle.size() >= most_idle()) return false;
  pooled.wakeup.lower();
  pool.idle.push_back(&pooled);
  lock.unlock();
  Deadline end = monotonic_now() + longest_idling;
  spin_until([&] { return pooled.wakeup.is_raised(); });
  while (!pooled.wakeup.is_raised() && monotonic_now() < end) pooled.wakeup.sleep_until(end);
  lock.lock();
  return std::erase(pool.idle, &pooled) == 0;
}

// Signals are for threads that can tell Ruby of them.
void* work(void* data) {
  std::unique_ptr<PooledThread> pooled(static_cast<PooledThread*>(data));
  sigset_t all;
  sigset_t usual;
  sigfillset(&all);
  while (true) {
    pooled->body(pooled->data);
    pthread_sigmask(SIG_BLOCK, &all, &usual);
    if (!wait_for_work(*pooled)) return nullptr;
    pthread_sigmask(SIG_SETMASK, &usual, nullptr);
  }
}

bool hand_to_idle(Body body, void* data) {
  std::lock_guard lock(pool.mutex);
  if (pool.idle.empty()) return false;
  PooledThread* pooled = pool.idle.back();
  pool.idle.pop_back();
  pooled->body = body;
  pooled->data = data;
  pooled->wakeup.raise();
  return true;
}

}  // namespace

int start(Body body, void* data, size_t stack_bytes) {
  if (hand_to_idle(body, data)) return 0;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_attr_setguardsize(&attributes, stack_guard_bytes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  auto* pooled = new PooledThread{body, data};
  pthread_t handle;
  int error = pthread_create(&handle, &attributes, work, pooled);
  pthread_attr_destroy(&attributes);
  if (error != 0) delete pooled;
  return error;
}

void forget_idle() { new (&pool) Pool; }

}  // namespace shinku::native_threads
