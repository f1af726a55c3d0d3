// The lock behind Mutex and Monitor. A fiber owns it, until that fiber's thread dies. Its callers have a Hold on it.
#pragma once

#include "runtime/modules/module.h"
#include "runtime/parallel/lock_groups.h"
#include "runtime/threads/thread.h"

namespace shinku {

struct Mutex : Native<Mutex> {
  Field<Fiber*> owner;
  WaitList waiters;
  uint32_t waiting_count = 0;
  LockNesting nesting;

  void trace(Tracer& tracer);
  [[nodiscard]] bool is_locked() const { return owner && owner->thread->is_alive(); }
  [[nodiscard]] bool is_owned() const { return owner == current.fiber; }
  bool try_lock();
  // It may first wait for a running thread to unlock others of its group.
  bool try_lock_in_turn();
  Status lock();
  Status unlock();
  // Returns when it may be free.
  Status wait_for_turn();
  // At the end of a thread: unlocks those of its mutexes that fibers wait for.
  static Status release_for_fibers();
};

extern Module* mutex_class;

// A class in Thread that is also known at the top level.
Module* define_thread_class(std::string_view name, Module* superclass, Allocator allocator);

}  // namespace shinku
