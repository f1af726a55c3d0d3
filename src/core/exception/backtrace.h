// Backtraces as a program sees them.
#pragma once

#include "runtime/errors/backtrace.h"

namespace shinku {

struct Fiber;

enum class BacktraceForm : uint8_t { strings, locations };

// An Array of the whole trace.
Array* format_trace(Trace* trace, BacktraceForm form);
// The part that the arguments of Kernel#caller or Thread#backtrace ask for: (start, length) or (range). nil if it
// starts past the end. start defaults to default_start, and counts from the first frame after `skipped`.
// A null fiber is the running one.
Value select_backtrace(const Fiber* fiber, BacktraceForm form, Values arguments, size_t default_start, size_t skipped);

// The likes of "block in Foo#bar".
String* frame_label(Function* function, Method* method);

}  // namespace shinku
