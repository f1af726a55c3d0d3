#include "runtime/parallel/runtime_lock.h"

#include <mutex>

#include "heap/stack_probe.h"
#include "heap/waiting.h"
#include "heap/world.h"
#include "runtime/parallel/worker.h"

namespace shinku {

static constinit std::mutex tables_mutex;

// With the world stopped, a paused thread may have the mutex, but nobody else can run.
void RuntimeLock::enter() {
  if (current.runtime_lock_depth == 0) probe_stack();
  if (current.runtime_lock_depth++ > 0 || heap::has_stopped_world()) return;
  if (!spin_until([] { return tables_mutex.try_lock(); })) wait_unannounced([] { tables_mutex.lock(); });
}

void RuntimeLock::leave() {
  if (--current.runtime_lock_depth == 0 && !heap::has_stopped_world()) tables_mutex.unlock();
}

}  // namespace shinku
