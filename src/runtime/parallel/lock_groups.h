// Mutexes that a thread has held together form a group, and one running thread at a time is inside a group's mutexes.
// Programs that lock in opposite orders rely on that: on CRuby, they deadlock only if a thread waits or uses up its
// time slice between the two locks.
#pragma once

#include <cstdint>

namespace shinku {

// How one mutex has been nested with others. Its caller must have a Hold on the mutex.
class LockNesting {
 public:
  // Until its first use shows whether it nests, it is in a group with others from the same thread.
  LockNesting();

  // Before an attempt to lock. Other threads may run meanwhile.
  void enter_group() {
    if (group_ != 0) enter_group_slowly();
  }
  // The thread now holds this many mutexes.
  void note_locked(uint32_t held_count) {
    lock_number_ = ++nest_.lock_count;
    if (held_count == 1) nest_.group = 0;
    if (held_count > 1 || group_ != 0) join_nest(held_count);
  }
  void note_unlocked(uint32_t held_count) {
    if (lock_number_ != nest_.lock_count || group_ != 0) leave_nest(held_count);
  }

 private:
  // The mutexes that the running thread has locked since it last held none.
  struct Nest {
    uint32_t lock_count;
    uint8_t group;
  };
  static inline constinit thread_local Nest nest_{};

  // Only such a mutex can be part of a cycle.
  [[nodiscard]] bool has_both_roles() const { return was_inner_ && was_outer_; }
  void enter_group_slowly() const;
  void join_nest(uint32_t held_count);
  void leave_nest(uint32_t held_count);

  uint32_t lock_number_ = 0;
  uint8_t group_;
  bool was_inner_ = false;
  bool was_outer_ = false;
};

namespace lock_groups {

// Lets others into the group that this thread is in, wherever CRuby would switch threads.
void leave();
// At start-up, and in the child of a fork.
void reset();

}  // namespace lock_groups

}  // namespace shinku
