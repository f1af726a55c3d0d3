// Which threads run. A thread needs a turn to run Ruby, and there is one turn until threads prove to want more. Then
// there is one for each processor, for as long as that pays.
#pragma once

#include "runtime/forward.h"

namespace shinku {

struct Watchpoint;

struct ThreadOptions {
  bool is_serial = false;  // --gvl
  bool stress = false;
  bool keeps_statistics = false;
};
extern ThreadOptions thread_options;

namespace turns {

// For the main thread, at start-up and in the child of a fork.
void start_with_this_thread();
// Before each new thread. False if the helper that keeps the time slices cannot start.
bool prepare_for_thread();

// Around anything that blocks, with the thread stopped for the collector. restore_holds must follow.
void leave();
void enter();
// The same for the start and the end of a thread.
void enter_first();
void leave_last();

// Under --thread-stress, even a thread that has no company runs as if in parallel.
void apply_stress();

// Thread.pass.
void pass();
// Whether another thread is running, or would if it could.
bool has_contenders();

}  // namespace turns

// A safepoint, after which no other thread runs for a while. It is for changes that any code may depend on, such as
// those to the methods and constants of a class that has a name.
void run_alone();
void run_alone_to_change(const Module* module);

// While one exists, other threads run only when this one blocks or its time slice ends. It is for loading a file.
class RunningAlone {
 public:
  RunningAlone();
  RunningAlone(const RunningAlone&) = delete;
  ~RunningAlone();
};

// Valid until threads first run in parallel, and null from then on. Till then, compiled code claims nothing.
Watchpoint* serial_watchpoint();
// Whether threads may be running in parallel now.
extern "C" bool shinku_threads_are_parallel;

// Makes each thread that is in a compiled loop go on in the interpreter.
void request_reload_of_all_threads();

}  // namespace shinku
