// The lock for what threads cannot do at once: changing the runtime's tables, waiting and waking, and using a shared
// object that has C++ members. With --gvl, each thread holds it for as long as it runs.
//
// It is recursive, and a thread that waits for it counts as stopped, so taking it may let others collect. Its holder
// lets go while it blocks or runs another fiber, and passes it on at a poll that takes interrupts. So a section that
// does none of these is atomic, and no use of it can deadlock.
#pragma once

#include "runtime/thread_state.h"

namespace shinku {

namespace global_lock {

extern bool is_in_use;     // Once a second thread has started.
extern bool is_permanent;  // --gvl

// These ignore the depth.
void acquire();
void release();

bool is_contended();
// In the child of a fork.
void reset();

// Changes how many sections the thread is in, and returns how many it was.
inline uint32_t exchange_depth(uint32_t depth) {
  uint32_t before = current.lock_depth;
  current.lock_depth = depth;
  if (is_in_use && (before == 0) != (depth == 0)) depth == 0 ? release() : acquire();
  return before;
}

// What a thread or fiber starts with.
inline uint32_t base_depth() { return is_permanent ? 1 : 0; }

}  // namespace global_lock

// Only then are objects marked as shared.
inline bool threads_are_parallel() { return global_lock::is_in_use && !global_lock::is_permanent; }

class GlobalLock {
 public:
  explicit GlobalLock(bool is_needed = true) : is_needed_(is_needed) {
    if (is_needed && current.lock_depth++ == 0 && global_lock::is_in_use) global_lock::acquire();
  }
  GlobalLock(const GlobalLock&) = delete;
  ~GlobalLock() {
    if (is_needed_ && --current.lock_depth == 0 && global_lock::is_in_use) global_lock::release();
  }

 private:
  bool is_needed_;
};

// For what is put where all threads can find it, by some way that has no write barrier.
inline void share_if_parallel(Value value) {
  if (threads_are_parallel()) heap::share(value.bits());
}

// A global that is made at first use: `static Hash* table; return made_once(table, new_identity_hash);`.
template <class T, class Make>
[[gnu::always_inline]] inline T* made_once(T*& root, Make make) {
  if (T* known = __atomic_load_n(&root, __ATOMIC_ACQUIRE)) [[likely]]
    return known;
  GlobalLock lock;
  if (root) return root;
  T* made = make();
  share_if_parallel(made);
  __atomic_store_n(&root, made, __ATOMIC_RELEASE);
  add_root(&root);
  return made;
}

}  // namespace shinku
