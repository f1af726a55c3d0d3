// Shows compiled frames to backtraces and Bindings. They are found from return addresses, so calls store nothing.
#include <algorithm>

#include "jit/code_memory.h"
#include "jit/deoptimize/inspection.h"
#include "runtime/hooks.h"
#include "runtime/modules/watchpoint.h"
#include "runtime/parallel/runtime_lock.h"

namespace shinku {

// Null unless compiled code is waiting there. At an exit, the interpreter has the frames already.
[[gnu::always_inline]] static inline const jit::MachineCode::Call* call_at(const void* return_address,
                                                                           const void* frame_pointer) {
  if (!jit::code_memory::contains(return_address)) return nullptr;
  const jit::CompiledCode* code = jit::CompiledCode::of_frame(static_cast<const uint64_t*>(frame_pointer));
  auto offset = static_cast<uint32_t>(static_cast<const uint8_t*>(return_address) - code->memory.data());
  auto call = std::ranges::lower_bound(code->calls, offset, {}, &jit::MachineCode::Call::return_offset);
  return call == code->calls.end() || call->return_offset != offset ? nullptr : &*call;
}

// False once the visitor has said to stop.
template <class Visit>
[[gnu::always_inline]] static inline bool visit_records(const void* return_address, const void* frame_pointer,
                                                        Visit visit) {
  const jit::MachineCode::Call* call = call_at(return_address, frame_pointer);
  if (!call) return true;
  jit::CompiledFrame compiled(static_cast<const uint64_t*>(frame_pointer), call->exit, nullptr);
  for (const auto* frame = compiled.innermost(); frame; frame = compiled.table.caller_of(*frame)) {
    if (!visit(compiled, *frame)) return false;
  }
  return true;
}

bool visit_compiled_frames(const void* return_address, const void* frame_pointer,
                           bool (*visit)(const FrameView&, void*), void* data) {
  uint32_t depth = 0;
  return visit_records(return_address, frame_pointer,
                       [&](const jit::CompiledFrame& compiled, const jit::FrameRecord& frame) {
                         FrameView view = compiled.view_of(frame);
                         view.compiled = {frame_pointer, return_address, depth++};
                         return visit(view, data);
                       });
}

// Only the interpreter can heed what a Binding changes, so the code is given up.
FrameView capture_compiled_frame(const FrameView& view) {
  const auto* words = static_cast<const uint64_t*>(view.compiled.frame_pointer);
  RuntimeLock lock;
  invalidate_compiled_code(jit::CompiledCode::of_frame(words)->handle);
  finish_invalidations();
  jit::Materializer exit(words, call_at(view.compiled.return_address, words)->exit, nullptr);
  auto* objects = static_cast<Value*>(__builtin_alloca(exit.record.count * sizeof(Value)));
  auto* blocks = static_cast<Block*>(__builtin_alloca(exit.record.count * sizeof(Block)));
  FrameView whole = view;
  whole.env = jit::inspect_frames(exit, words, objects, blocks).variables->at(view.compiled.depth).as<Env>();
  const auto* frame = exit.innermost();
  for (uint32_t depth = 0; depth < view.compiled.depth; depth++) frame = exit.table.caller_of(*frame);
  whole.self = exit.self_of(*frame);
  return whole;
}

bool is_compiled_code(const void* address) { return jit::code_memory::contains(address); }

bool find_compiled_user_env(const void* return_address, const void* frame_pointer, CompiledEnv& found) {
  return !visit_records(
      return_address, frame_pointer, [&](const jit::CompiledFrame& compiled, const jit::FrameRecord& frame) {
        if (compiled.table.function_of(frame)->is_core()) return true;
        const jit::Source* source = compiled.source_of_env(frame);
        found = {compiled.env_of(frame), source && source->kind == jit::Source::Kind::frame ? source->index : 0U};
        return false;
      });
}

}  // namespace shinku
