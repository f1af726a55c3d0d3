// What a thread needs at hand while it runs Ruby. A fiber switch saves and restores the first group of fields.
#pragma once

#include "runtime/value.h"

namespace shinku {

enum class UnwindKind : uint8_t {
  raise,         // value: the exception.
  throw_tag,     // target: the tag.
  break_block,   // target: the Env in which the block was written.
  return_block,  // target: the Env of the method or lambda.
  leave_frame,   // A lambda's own return or break, which the innermost frame takes.
  kill,          // Of the thread or fiber.
};

struct UnwindReason {
  UnwindKind kind;
  Value value;
  Value target;
};

struct ThreadState {
  // Prologues and loop edges take the slow path when the stack pointer is below this. A request raises it to the top.
  uintptr_t stack_limit;
  uintptr_t stack_floor;  // The real limit. There is room below it for raising SystemStackError.
  uintptr_t stack_base;   // The high end.
  Frame* frame;           // The innermost interpreted or builtin frame.
  Value error;            // $!
  struct RecursionGuard* guards;
  struct Hold* holds;

  UnwindReason unwinding;
  Cell* thread;  // Its Thread and its running Fiber.
  Cell* fiber;
  uint32_t requests;
  uint32_t runtime_lock_depth;
  uint32_t wait_count;  // How often it has given up its turn to wait for something.
  bool is_parallel;     // Other threads may be running.
  bool lacks_lock;      // And it is not holding the global lock.
  bool in_trace_hook;
  uint8_t missing_reason;
};
extern constinit thread_local ThreadState current;

inline Unwind unwind(UnwindKind kind, Value value, Value target = Value::nil()) {
  current.unwinding = {kind, value, target};
  return {};
}

// For whoever catches it. Left in place, its value and its target's variables would stay alive until the next.
inline UnwindReason end_unwinding() {
  UnwindReason reason = current.unwinding;
  current.unwinding = {};
  return reason;
}

// The slow path of a poll: raises SystemStackError, lets others collect, and takes signals, raises and kills.
// With may_interrupt false, as in the prologue of a core method, it takes none of those.
Status handle_poll(bool may_interrupt);

[[gnu::always_inline]] inline bool poll_is_due() {
  return reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) <
         __atomic_load_n(&current.stack_limit, __ATOMIC_RELAXED);
}
// For long loops in C++. It may run Ruby, and at the end of a time slice other threads.
Status poll_slowly();
[[gnu::always_inline]] inline Status poll() { return poll_is_due() ? poll_slowly() : success; }
// For recursive C++.
[[gnu::always_inline]] inline Status check_stack() { return poll_is_due() ? handle_poll(false) : success; }

// Runs the rest of the process as the main Ruby thread, and returns what body does.
int run_main_thread(int (*body)());

// Waits until the descriptor is ready for these poll(2) events, while other threads run. A negative timeout is none.
// Returns the events that are ready, or zero at the timeout. Signals, Thread#raise and Thread#kill interrupt it.
Result<int> wait_for_descriptor(int descriptor, int events, double timeout_seconds = -1);

// Makes a system call that may block, while other threads run. work must not touch Ruby objects, apart from bytes that
// the caller points into. An interrupt makes the call fail with EINTR; it is then handled, and the call made again.
// errno survives.
Result<long> run_blocking(long (*work)(void* data), void* data);
template <class Work>
Result<long> run_blocking(Work work) {
  return run_blocking([](void* data) -> long { return (*static_cast<Work*>(data))(); }, &work);
}

// NoMemoryError is being raised now, which answers heap::report_exhaustion and heap::report_shortage.
void forget_exhaustion();

}  // namespace shinku
