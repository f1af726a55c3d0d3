// A safepoint is where one thread may give way to another: at a loop's back edge, and when a program's method or block
// returns. CRuby switches threads at all of these too, so what is atomic there is atomic here.
#pragma once

#include "runtime/threads/thread.h"

namespace shinku {

enum class Safepoint : uint8_t {
  back_edge,
  call_return,
  late,    // Inside a core method that may never end, such as `(1..).sum`. Only the end of a time slice counts there.
  closed,  // Inside one that CRuby runs in one piece.
  unknown,
};

// What a back edge of the innermost frame is.
Safepoint classify_back_edge();

inline bool is_safepoint_due() { return has_request(requests::safepoint); }
// Of the reasons for a poll.
inline bool is_only_safepoint_due() {
  return __atomic_load_n(&current.requests, __ATOMIC_RELAXED) == requests::safepoint &&
         reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) >= current.stack_floor;
}
// Does what other threads have asked, and then takes interrupts.
Status pass_safepoint(Safepoint point);
// The part of that which cannot fail, and changes nothing for the thread itself.
void park_lock_if_idle();

// The slow path of a poll in a compiled loop. False if the interpreter has to take it.
struct CompiledPoll {
  Safepoint point;
  bool depends_on_caller;  // If the core library called the code, `point` does not count.
  bool relies_on_reads;    // The loop has no call, so it does not read again what it has read once.
  uint8_t unused = 0;
};
bool take_poll_in_place(CompiledPoll poll);

}  // namespace shinku
