// The global lock, which guards the objects that threads write in common and whatever lies outside the heap: the state
// of threads, of the C library and of extensions. docs/threads.md describes the whole protocol.
//
// Nobody releases it. It goes to another thread when its holder blocks, or at a safepoint.
#pragma once

#include "heap/access.h"
#include "runtime/threads/thread_state.h"

namespace shinku {

// Has the lock until the next safepoint. It may wait for other threads.
[[gnu::always_inline]] inline void take_lock() {
  void take_lock_slowly();
  if (current.lacks_lock) [[unlikely]]
    take_lock_slowly();
}

// Has write access to an object, or with none the lock, for as long as it exists. What the thread loses by blocking or
// by running Ruby it gets back before it goes on.
struct Hold {
  [[gnu::always_inline]] explicit Hold(const Cell* object = nullptr) : object(object), outer(current.holds) {
    if (object) {
      claim_first(object, Access::write);
    } else {
      take_lock();
    }
    current.holds = this;
  }
  Hold(const Hold&) = delete;
  [[gnu::always_inline]] ~Hold() { current.holds = outer; }

  const Cell* object;
  Hold* outer;
};

// Gets back what the running fiber's Holds have.
[[gnu::always_inline]] inline void restore_holds() {
  void restore_holds_slowly();
  if (current.is_parallel && current.holds) [[unlikely]]
    restore_holds_slowly();
}

// For a lookup that has found nothing, after which its caller is likely to store something. True if the lookup must be
// made again, as another thread may have been first.
[[gnu::always_inline]] inline bool lock_after_miss(const Cell* object) {
  if (may_access(object, Access::update) || object->is_frozen()) [[likely]]
    return false;
  bool had_lock = !current.lacks_lock;
  claim_at_start(object, Access::update);
  return !had_lock;
}

}  // namespace shinku
