// What --thread-stats reports: how much of the time threads could not run in parallel, and why.
#pragma once

#include <string>

#include "runtime/parallel/turns.h"
#include "runtime/value.h"

namespace shinku {

struct CodePlace {
  static constexpr uint32_t running = UINT32_MAX;  // The frames tell.
  Function* function = nullptr;
  uint32_t pc = running;
};

namespace thread_statistics {

void record_cause(const Cell* object, CodePlace place);
// The thread has taken the lock for this object, or with none for its own sake.
inline void note_cause(const Cell* object, CodePlace place = {}) {
  if (thread_options.keeps_statistics) record_cause(object, place);
}
void note_running_alone();
// The ticker has found more than one thread that could run.
void sample(bool is_under_lock);

std::string report();

}  // namespace thread_statistics
}  // namespace shinku
