// Changing a container that other threads may change too. A writer reads it, allocates and runs the write barrier with
// no lock held, and then commits, which fails if another writer came in between.
#pragma once

#include "runtime/buffer.h"

namespace shinku {

template <class Container>
class Revision {
 public:
  [[gnu::always_inline]] explicit Revision(Container* container) : container_(container), seen_(sequence()) {
    while (seen_ % 2 != 0) [[unlikely]] seen_ = sequence();
  }

  // Whether all that was read since still holds.
  [[nodiscard, gnu::always_inline]] bool is_current() const {
    std::atomic_thread_fence(std::memory_order_acquire);
    return sequence() == seen_;
  }

  template <class Change>
  [[nodiscard, gnu::always_inline]] bool commit(Change change) {
    if (!container_->is_shared()) [[likely]] {
      change();
      return true;
    }
    if (!is_current()) return false;
    WriteLock lock(container_);
    if (sequence() != seen_ + 1) return false;
    change();
    return true;
  }

 private:
  [[nodiscard]] uint32_t sequence() const { return __atomic_load_n(&container_->sequence, __ATOMIC_ACQUIRE); }

  Container* container_;
  uint32_t seen_;
};

}  // namespace shinku
