// Noticing that inspect, ==, hash and the like have come back to an object that they are still working on.
#pragma once

#include "runtime/thread_state.h"

namespace shinku {

// Marks an operation on an object, or on a pair, as under way in this fiber for as long as it lives.
struct RecursionGuard {
  RecursionGuard(Symbol name, Value object, Value other = Value::nil())
      : outer(current.guards), name(name), object(object), other(other) {
    current.guards = this;
  }
  RecursionGuard(const RecursionGuard&) = delete;
  ~RecursionGuard() { current.guards = outer; }

  [[nodiscard]] bool is_recursive() const {
    for (const RecursionGuard* guard = outer; guard; guard = guard->outer) {
      if (guard->object == object && guard->other == other && guard->name == name) return true;
    }
    return false;
  }

  RecursionGuard* outer;
  Symbol name;
  bool holds_cycle = false;  // For the operation's own use.
  Value object;
  Value other;
};

}  // namespace shinku
