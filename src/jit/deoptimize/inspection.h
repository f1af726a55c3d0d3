// Bindings of compiled frames.
#pragma once

#include "jit/deoptimize/materializer.h"

namespace shinku::jit {

// What a Binding has made of a compiled frame, and may have changed. The frame's exit takes it over.
struct Inspection {
  // Its code is invalid, so no later frame can be at the same place.
  const uint64_t* frame_pointer;
  CompiledCode* code;
  Array* objects;    // Those that were removed.
  Array* variables;  // For each of its frames, from the innermost: an Env, which is a copy if its function has none.
};

// The materializer has its objects afterwards.
Inspection inspect_frames(Materializer& exit, const uint64_t* frame_pointer, Value* objects, Block* blocks);
// It has no code if there is none.
Inspection take_inspection(const uint64_t* frame_pointer);

}  // namespace shinku::jit
