// Watching the interpreter by swapping entries of its dispatch table: for TracePoint, for Bindings of frames that have
// no Env, for redefined operators, and for claims. Private to this folder.
#pragma once

#include "bytecode/instructions.h"
#include "runtime/calls/frame.h"
#include "runtime/parallel/turns.h"

namespace shinku {

struct DispatchTables {
  const void** active;
  const void* observe;  // Calls observe_instruction, and goes on through `unobserved`.
  const void* claim;    // The same with claim_operands.
  const void* redefined_operator;
  const void* unobserved[opcode_count];
};
// run.cpp defines this.
DispatchTables& dispatch_tables();

enum class Observation : uint8_t {
  proceed,
  done,  // It ran the instruction itself, and moved frame->pc on.
  unwinding,
};
Observation observe_instruction(Frame* frame);
// For a class body that is about to run.
Status observe_start(Frame* frame);
// For a frame with flags, or one that is unwinding. Gives what it should return.
Value finish_frame(Frame* frame, Value result);
// Runs the operator or switch at frame->pc without its fast paths, and moves on. False if it unwinds.
bool run_redefined_operator(Frame* frame);

}  // namespace shinku
