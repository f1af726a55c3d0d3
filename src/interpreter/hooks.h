// All that the interpreter leaves to a higher folder to define, on the terms of heap/hooks.h. Each function is called
// when a function's budget runs out, and gives it a new one.
#pragma once

#include "runtime/value.h"

namespace shinku {

// Defined in jit/:

// True if the call should now go to the function's entry.
bool consider_compiling(Function* function, Cell* callee, Block* block);

struct LoopOutcome {
  enum class Kind : uint8_t {
    go_on,      // At frame->pc.
    unwinding,  // From frame->pc.
    finished,   // The function has returned `result`.
  };
  Kind kind;
  mutable Value result;
};
// frame->pc is a loop header.
LoopOutcome consider_compiling_loop(Frame* frame);

}  // namespace shinku
