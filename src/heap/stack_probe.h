// An extension that overflows the stack is left by a jump from wherever it then is, which may be in the runtime. Code
// that takes a lock therefore looks ahead first, so that the overflow comes before the lock.
#pragma once

#include <cstddef>

namespace shinku {

// Below each stack. It is wider than a probe is long.
constexpr size_t stack_guard_bytes = size_t{64} << 10;

[[gnu::no_sanitize("address", "thread")]] inline void probe_stack() {
  constexpr size_t needed_bytes = size_t{48} << 10;
  static_cast<void>(*(static_cast<volatile char*>(__builtin_frame_address(0)) - needed_bytes));
}

}  // namespace shinku
