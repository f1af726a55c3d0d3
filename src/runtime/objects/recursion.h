// Noticing that inspect, ==, hash and the like have come back to an object that they are still working on.
#pragma once

#include "runtime/threads/thread_state.h"

namespace shinku {

// Marks an operation on an object, or on a pair, as under way in this fiber for as long as it lives.
//
// The outermost guards are a list. Those beyond them are hashed as well, or a deep structure would take quadratic time.
struct RecursionGuard {
  static constexpr uint32_t most_listed = 32;

  RecursionGuard(Symbol name, Value object, Value other = Value::nil())
      : outer(current.guards), name(name), depth(outer ? outer->depth + 1 : 0), object(object), other(other) {
    if (depth >= most_listed) [[unlikely]]
      enter_table();
    current.guards = this;
  }
  RecursionGuard(const RecursionGuard&) = delete;
  ~RecursionGuard() {
    if (depth >= most_listed) [[unlikely]]
      bucket() = next_candidate;
    current.guards = outer;
  }

  [[nodiscard]] bool is_recursive() const {
    for (const RecursionGuard* guard = next_candidate; guard; guard = guard->next_candidate) {
      if (guard->object == object && guard->other == other && guard->name == name) return true;
    }
    return false;
  }

  // Runs the operation. If it comes back to itself, all of that name that are under way end, and the outermost gives 0.
  template <class Compute>
  Result<uint64_t> unless_cyclic(Compute compute) const {
    if (is_recursive()) return unwind(UnwindKind::throw_tag, name, Value::undefined());
    Result<uint64_t> result = compute();
    return result.failed && ends_cycle() ? Result<uint64_t>(0) : result;
  }

  RecursionGuard* outer;
  RecursionGuard* next_candidate = outer;  // Through this guard's bucket, and then through the list.
  RecursionGuard** table = nullptr;
  Symbol name;
  uint32_t depth;
  bool holds_cycle = false;  // For the operation's own use.
  Value object;
  Value other;

 private:
  [[nodiscard]] bool ends_cycle() const;
  void enter_table();
  [[nodiscard]] RecursionGuard*& bucket() const;
};

}  // namespace shinku
