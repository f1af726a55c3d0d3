// Between the interpreter and the JIT: how compiled code hands its frames back.
#pragma once

#include "runtime/calls/frame.h"

namespace shinku {

// An activation that the interpreter is to take over. That wipes its values, which would go stale here.
struct Resumption {
  enum class Mode : uint8_t {
    start,     // From the top, with only self in its registers.
    before,    // At pc.
    after,     // The instruction at pc has given `result`, which may be an unwinding.
    in_inner,  // The instruction at pc is waiting for `inner`.
  };
  Frame state;  // All but its caller.
  Value* registers;
  Mode mode;
  mutable Value result;
  const Resumption* inner;
  mutable Value replacement;  // Unless undefined: what the instruction gives in place of inner's result, as for `new`.
  Env* captured;              // What a Binding has of the registers, as capture_registers makes it.
};
Value resume(const Resumption& resumption);
// Sets the frame, which is the innermost, to this state and runs whatever it is waiting for. Then frame->pc is where to
// go on. False if that is by unwinding.
bool restore_frame(Frame* frame, const Resumption& resumption);

// An Env with room for a copy of a frame's variables, for a function that has none.
Env* new_captured_env(const Frame& frame, const Value* registers);
// Keeps the two alike from now on.
void attach_captured_env(Frame* frame, Env* env);

// Gives a starting frame its own Env.
void open_env(Frame* frame);
// For a function that walks objects, once its parameters are bound.
void wipe_stale_copies(Frame* frame, CallArguments arguments);

// Valid while no TracePoint needs every instruction to be interpreted. Null while one does.
Watchpoint* untraced_watchpoint();

}  // namespace shinku
