// Reaching the variables of every frame, for debuggers.
#pragma once

#include "runtime/frame.h"

namespace shinku {

using FrameVisitor = bool (*)(const FrameView&, void* data);

// As walk_frames, but capture_env then gives a compiled frame's variables too, apart from those that it has no more use
// for. All compiled code must have been dropped, so that such a frame goes on in the interpreter with any changes.
void walk_frames_with_variables(FrameVisitor visit, void* data, const StackPosition* position);
// The JIT defines this, as it does visit_compiled_frames.
bool visit_compiled_variables(const void* return_address, const void* frame_pointer, FrameVisitor visit, void* data);

}  // namespace shinku
