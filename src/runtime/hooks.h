// All that the runtime leaves to a higher folder to define, on the terms of heap/hooks.h.
#pragma once

#include "runtime/calls/call_info.h"

namespace shinku {

struct FrameView;
struct LiteralImage;
struct TraceEvent;
enum class Operator : uint8_t;

// Defined in interpreter/:

// The Entry of a function that is not compiled.
Value interpret(Value* slots, CallInfo info, Cell* callee, Block* block);
// For a frame whose function has no Env.
Env* capture_registers(Frame* frame);
// The operator has lost its original meaning.
void disable_fast_paths(Operator op);
// Follows a change of whether threads run in parallel.
void update_dispatch_table();

Status deliver_event(const TraceEvent& event);
// Calls a method with its events. The receiver is in the first slot.
[[gnu::cold]] Value invoke_traced(Method* method, CallArguments arguments, Block* block);
// For a call that CRuby makes and that is needless here, as long as the method is the core's.
[[gnu::cold]] Status fire_skipped_call(Value receiver, Symbol name, Value result);

// Defined in jit/:

void invalidate_compiled_code(Cell* code);
// Must follow that. It stops the world if it has to.
void finish_invalidations();

// For a frame that lacks its Env or its self.
FrameView capture_compiled_frame(const FrameView& view);
// Visits the frames of the compiled code that has this frame pointer and is waiting at this return address, if it is
// compiled code at all. False once the visitor has said to stop.
bool visit_compiled_frames(const void* return_address, const void* frame_pointer,
                           bool (*visit)(const FrameView&, void* data), void* data);
// The same for finding only the Env of the innermost user code there. False if there is no such code.
struct CompiledEnv {
  Env* env = nullptr;
  uint32_t slot = 0;  // How many words below the frame pointer it lies, or zero if it is not in the frame.
};
bool find_compiled_user_env(const void* return_address, const void* frame_pointer, CompiledEnv& found);
// Whether the JIT made the code at this address.
bool is_compiled_code(const void* address);

// Defined in syntax/:

// For regexps, rationals, imaginary numbers and encodings.
Value make_core_literal(Unit* unit, const LiteralImage& literal);

}  // namespace shinku
