// How TracePoint turns on the events of runtime/calls/tracing.h.
#pragma once

#include <vector>

#include "runtime/calls/tracing.h"

namespace shinku {

// Those of a function's own code.
inline constexpr uint32_t instruction_events = events::line | events::call | events::method_return | events::c_call |
                                               events::c_return | events::b_call | events::b_return | events::rescue;

// The listener gets the events in the mask, never recursively. If there are targets, which the caller keeps alive, it
// may miss the instruction events of other functions.
void set_traced_events(uint32_t mask, Status (*listener)(const TraceEvent&), std::vector<const Function*> targets);
// Whether it is one of those targets. Call it under the runtime's lock.
bool is_trace_target(const Function* function);
// Gives the result of a call back, unless a hook raises.
[[gnu::cold]] Value fire_builtin_return(Method* method, Value receiver, Value result);

}  // namespace shinku
