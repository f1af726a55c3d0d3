// The frames that a backtrace shows, captured raw. core/exception/backtrace.h turns them into text when asked.
#pragma once

#include "runtime/calls/frame.h"
#include "runtime/objects/buffer.h"

namespace shinku {

struct TraceEntry {
  Function* function;  // Null for a core method, which appears at the place of the next entry that has one.
  Method* method;      // Null outside any method.
  Value pc;
};

// A count, and then that many entries from the innermost outwards.
struct Trace : ValueBuffer {
  std::span<TraceEntry> entries() {
    return {reinterpret_cast<TraceEntry*>(slots() + 1), static_cast<size_t>(slots()[0].as_fixnum())};
  }
};

// Whether backtraces show the frame.
bool is_visible(const FrameView& frame);
// The core's `each` that CRuby would call under this method of Enumerable, or null. Here it is often bypassed.
Method* implied_each(const Method* method, Value self);
// With a limit, it stops at the first frame of user code that makes it at least that long.
Trace* capture_trace(const StackPosition* position = nullptr, size_t limit = SIZE_MAX);
// For when the stack or memory has run out. A stack may hold fifty times as many frames as CRuby's, but this trace is
// no longer than it would be there.
Trace* capture_trace_without_middle();

}  // namespace shinku
