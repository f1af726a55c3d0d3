// Telling profilers of allocations and collections.
#pragma once

#include <vector>

#include "capi/api.h"

struct rb_trace_arg_struct;

namespace shinku::capi {

struct ProfiledFrame {
  Cell* code;          // The Method, or the Function outside any.
  Function* function;  // Null unless it is the program's.
  int line;
};
using ProfiledStack = std::vector<ProfiledFrame>;

struct HeapEvent {
  rb_event_flag_t flag;
  Value object = nil;
  const ProfiledStack* stack = nullptr;  // Where it was allocated, once some hook has asked for that.
};
// The one whose hooks this thread is running.
extern constinit thread_local const HeapEvent* heap_event;

using RawEventHook = void (*)(VALUE data, rb_trace_arg_struct* event);

// What rb_tracepoint_new gives for these events, and what rb_add_event_hook keeps.
struct HeapHook : Native<HeapHook> {
  static constexpr Guard guard = Guard::lock;
  rb_event_flag_t events;
  void (*trace_point_function)(VALUE, void*);
  rb_event_hook_func_t plain_function;
  bool takes_event;  // Then that function is a RawEventHook.
  VALUE data;

  void trace(Tracer& tracer) { tracer.visit_conservatively(&data, &data + 1); }
};
void set_enabled(HeapHook* hook, bool is_enabled);
bool is_enabled(const HeapHook* hook);
// With undefined data, whatever theirs is. Returns how many there were.
int remove_heap_hooks(rb_event_hook_func_t function, Value data);

// Turns the JIT off for a while, as only the interpreter's frames can be seen from an allocation or a signal handler.
void ask_for_linked_frames();
// Those frames, innermost first. It is safe in a signal handler. `visit` returns whether to go on.
void walk_linked_frames(bool (*visit)(const ProfiledFrame& frame, void* data), void* data);

}  // namespace shinku::capi
