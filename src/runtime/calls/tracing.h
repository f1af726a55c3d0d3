// The events that TracePoint can ask for. While any is on, all code is interpreted.
#pragma once

#include "runtime/hooks.h"

namespace shinku {

namespace events {
enum : uint32_t {
  line = 1 << 0,
  class_start = 1 << 1,
  class_end = 1 << 2,
  call = 1 << 3,
  method_return = 1 << 4,
  c_call = 1 << 5,
  c_return = 1 << 6,
  raise = 1 << 7,
  b_call = 1 << 8,
  b_return = 1 << 9,
  thread_begin = 1 << 10,
  thread_end = 1 << 11,
  fiber_switch = 1 << 12,
  script_compiled = 1 << 13,
  rescue = 1 << 14,
};
}

// It happens in user_frame().
struct TraceEvent {
  uint32_t kind;
  Value value = Value::undefined();  // What is returned, raised or compiled.
  Method* method = nullptr;          // With receiver, for c_call and c_return.
  Value receiver = Value::undefined();
  int32_t line = 0;  // Where it differs from the frame's.
  Function* compiled = nullptr;
};

// Those that anybody listens to. interpreter/tracing.h changes it.
inline constinit uint32_t traced_events = 0;

inline Status fire_event(const TraceEvent& event) {
  return traced_events & event.kind ? deliver_event(event) : success;
}

// The calls that the core makes in C++ have their events only if they go through invoke_traced or fire_skipped_call.
inline bool traces_builtins() { return (traced_events & (events::c_call | events::c_return)) != 0; }

}  // namespace shinku
