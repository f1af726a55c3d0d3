// What starts with the second thread: sharing, and keeping compiled code up to date with what other threads write.
#pragma once

#include "runtime/value.h"

namespace shinku {

struct Watchpoint;

// Call it before each thread starts.
void prepare_for_threads();
// Valid until threads run in parallel. Null from then on.
Watchpoint* single_thread_watchpoint();

// A compiled loop keeps fields in registers. While two threads are awake, each is made to read them again every so
// often.
void note_thread_awake();
void note_thread_asleep();
// Whether a thread that is about to sleep could spin, and keep no other from running.
bool has_processor_to_spare();
// In the child of a fork.
void forget_awake_threads();

// Shares what was found by searching the heap, and may be another thread's own. The world must be stopped.
Value expose_to_threads(Value value);

// Makes each thread that is in a compiled loop go on in the interpreter.
void request_reload_of_all_threads();

}  // namespace shinku
