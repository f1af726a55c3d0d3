// How TracePoint turns on the events of runtime/calls/tracing.h.
#pragma once

#include "runtime/calls/tracing.h"

namespace shinku {

// The listener gets the events in the mask, never recursively.
void set_traced_events(uint32_t mask, Status (*listener)(const TraceEvent&));
// Gives the result of a call back, unless a hook raises.
[[gnu::cold]] Value fire_builtin_return(Method* method, Value receiver, Value result);

}  // namespace shinku
