// The calls that compiled code makes without knowing the method.
#pragma once

#include "interpreter/calls.h"
#include "runtime/objects/shape_set.h"

namespace shinku::jit {

struct GeneralCall {
  Symbol name;
  CallInfo info;
  const Method* caller;  // That of the point.
  ShapeSets sets;        // What the code has tested before, for the calls to fill.
  CallPoint point;
};

// In all of these, context and self are the caller's.
// With the operands as the instruction has them, through its site.
Value call_as_written(Value* slots, const GeneralCall* call, Block* block, Context* context, Value self);
Value call_catching_break(Value* slots, const GeneralCall* call, Block* block, Context* context, Value self, Env* env);
// With the arguments that `info` describes, through the site.
Value call_spread(Value* slots, const GeneralCall* call, Block* block, Context* context, Value self);
// The same for a site that has seen too many shapes to remember.
Value call_any_shape(Value* slots, const GeneralCall* call, Block* block, Context* context, Value self);
Value super_any_shape(Value* slots, const GeneralCall* call, Block* block, Context* context, Value self);
Value operate_on_any_shape(Value* slots, const GeneralCall* call, Block* block, Context* context, Value self);

}  // namespace shinku::jit
