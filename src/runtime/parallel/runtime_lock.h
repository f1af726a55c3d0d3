// The mutex of the runtime's own tables: shapes, caches of lookups, compiled code. These are filled in the middle of
// any instruction, where waiting for the global lock would let other threads in. Waiting for this one does not.
//
// It is recursive, and taking it may let another thread collect. Never run Ruby or block under it. Objects are not
// claimed there, so touch only the runtime's own, frozen ones and those that were claimed before.
#pragma once

#include "runtime/threads/thread_state.h"

namespace shinku {

class RuntimeLock {
 public:
  explicit RuntimeLock(bool is_needed = true) : is_needed_(is_needed && current.is_parallel) {
    if (is_needed_) [[unlikely]]
      enter();
  }
  RuntimeLock(const RuntimeLock&) = delete;
  ~RuntimeLock() {
    if (is_needed_) [[unlikely]]
      leave();
  }

 private:
  static void enter();
  static void leave();

  bool is_needed_;
};

// A global that is made at first use: `static Hash* table; return made_once(table, new_runtime_table);`.
template <class T, class Make>
[[gnu::always_inline]] inline T* made_once(T*& root, Make make) {
  if (T* known = __atomic_load_n(&root, __ATOMIC_ACQUIRE)) [[likely]]
    return known;
  RuntimeLock lock;
  if (root) return root;
  T* made = make();
  __atomic_store_n(&root, made, __ATOMIC_RELEASE);
  add_root(&root);
  return made;
}

}  // namespace shinku
