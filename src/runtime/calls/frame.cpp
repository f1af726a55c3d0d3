#include "runtime/calls/frame.h"

#include <atomic>

#include "heap/collector.h"
#include "runtime/calls/block.h"
#include "runtime/calls/foreign_frame.h"
#include "runtime/hooks.h"
#include "runtime/threads/fiber.h"
#include "runtime/threads/thread.h"
#include "runtime/threads/thread_state.h"
#include "runtime/values/symbol.h"

namespace shinku {

namespace {

struct NativeFrame {
  const NativeFrame* caller;
  const void* return_address;
};

extern "C" const char __executable_start[], etext[];

// Such code may keep no frame pointers.
bool is_foreign_code(const void* code) {
  return (code < __executable_start || code >= etext) && !is_compiled_code(code);
}

FrameView view_of(Frame* frame) {
  Function* function = frame->function;
  if (!function) {
    return {nullptr, 0, frame->context, reinterpret_cast<BuiltinFrame*>(frame)->builtin_self, nullptr, false, nullptr};
  }
  auto pc = static_cast<uint32_t>(frame->pc - function->code);
  return {function, pc, frame->context, frame->registers()[0], frame->env, method_block_of(frame) != nullptr, frame};
}

// Each visitor returns whether to go on.
template <class VisitNative, class VisitLinked>
[[gnu::always_inline]] inline void walk_stack(StackPosition start, VisitNative visit_native, VisitLinked visit_linked) {
  const auto* native = static_cast<const NativeFrame*>(start.native_frame);
  for (Frame* frame = start.frame;; frame = frame->caller) {
    // Both chains run up the stack, so their addresses give their order.
    uintptr_t limit = frame ? reinterpret_cast<uintptr_t>(frame) : start.stack_base;
    const ForeignFrame* foreign = as_foreign(frame);
    while (native && native->caller > native && reinterpret_cast<uintptr_t>(native->caller) < limit) {
      if (foreign && is_foreign_code(native->return_address)) break;
      if (!visit_native(native->return_address, native->caller)) return;
      native = native->caller;
    }
    if (foreign) native = static_cast<const NativeFrame*>(foreign->native_frame);
    if (!frame || !visit_linked(frame)) return;
  }
}

}  // namespace

bool FrameView::is_user_code() const { return function && !function->is_core(); }

int32_t FrameView::line() const { return function ? function->image->line_at(pc) : 0; }

Block* method_block_of(const Frame* frame) { return frame->env ? frame->env->outermost()->block : frame->passed_block; }

void walk_frames(bool (*visit)(const FrameView&, void* data), void* data, const StackPosition* position) {
  walk_stack(
      position ? *position : StackPosition{current.frame, __builtin_frame_address(0), current.stack_base},
      [=](const void* address, const void* frame) { return visit_compiled_frames(address, frame, visit, data); },
      [=](Frame* frame) { return visit(view_of(frame), data); });
}

FrameView user_frame() {
  FrameView found{};
  walk_frames([&](const FrameView& view) {
    if (view.is_user_code()) found = view;
    return !found.function;
  });
  return found;
}

FrameView with_variables(const FrameView& view) {
  FrameView whole = view;
  if (view.interpreted && !view.function->has_env()) whole.env = capture_registers(view.interpreted);
  bool is_partial = view.self.is_nil() || !view.env || view.env->function != view.function;
  if (view.compiled.frame_pointer && is_partial) whole = capture_compiled_frame(view);
  promote_env(whole.env);
  return whole;
}

Env* home_of_specials(Env* env) {
  for (Env* scope = env; scope; scope = scope->parent) {
    constexpr uint16_t observing = FunctionImage::uses_special_variables | FunctionImage::exposes_binding;
    if ((scope->function->image_flags & observing) != 0) return scope->outermost();
  }
  return nullptr;
}

namespace {

// What has been found out about a call in compiled code.
struct KnownCall {
  static constexpr uint16_t heedless = 0;              // Its code cannot read its special variables.
  static constexpr uint16_t in_the_core = UINT16_MAX;  // It works for its caller.

  uint64_t return_address : 48;
  uint64_t env_slot : 16;  // As in CompiledEnv, or one of the above.
};
// Only a collection frees code.
constinit std::atomic<KnownCall> known_calls[512];

std::atomic<KnownCall>& place_of_call(const void* address) {
  return known_calls[reinterpret_cast<uintptr_t>(address) / 8 % std::size(known_calls)];
}

void note_call(const void* address, uint16_t env_slot) {
  static std::atomic<bool> is_swept;
  if (!is_swept && !is_swept.exchange(true)) {
    heap::add_weak_sweeper([](heap::Collection) {
      for (auto& call : known_calls) call.store({}, std::memory_order_relaxed);
    });
  }
  place_of_call(address).store({reinterpret_cast<uintptr_t>(address), env_slot}, std::memory_order_relaxed);
}

// These two give false if no user code is there.
[[gnu::noinline]] bool search_compiled_frame(const void* address, const void* frame, Env*& home) {
  CompiledEnv found;
  if (!find_compiled_user_env(address, frame, found)) {
    if (is_compiled_code(address)) note_call(address, KnownCall::in_the_core);
    return false;
  }
  home = home_of_specials(found.env);
  if (!home) note_call(address, KnownCall::heedless);
  if (home && found.slot != 0 && found.slot < KnownCall::in_the_core) note_call(address, found.slot);
  return true;
}

[[gnu::always_inline]] inline bool find_compiled_home(const void* address, const void* frame, Env*& home) {
  if (address >= __executable_start && address < etext) return false;
  KnownCall known = place_of_call(address).load(std::memory_order_relaxed);
  if (known.return_address != reinterpret_cast<uintptr_t>(address)) return search_compiled_frame(address, frame, home);
  if (known.env_slot == KnownCall::in_the_core) return false;
  if (known.env_slot != KnownCall::heedless)
    home = home_of_specials(*(static_cast<Env* const*>(frame) - known.env_slot));
  return true;
}

}  // namespace

// Nearly every match and line comes here, so it does without whole views of the frames. False if there is no user code.
[[gnu::always_inline]] static inline bool find_home(StackPosition position, Env*& home) {
  bool is_found = false;
  walk_stack(
      position,
      [&](const void* address, const void* frame) {
        is_found = find_compiled_home(address, frame, home);
        return !is_found;
      },
      [&](Frame* frame) {
        if (is_found = frame->function && !frame->function->is_core(); is_found) home = home_of_specials(frame->env);
        return !is_found;
      });
  return is_found;
}

// An Enumerator's fiber may have no user code, and then works for whoever resumed it.
[[gnu::noinline]] static Env* home_of_resumer() {
  Env* home = nullptr;
  Fiber* fiber = current_fiber()->resumer;
  while (fiber && !find_home(fiber->position, home)) fiber = fiber->resumer;
  return home;
}

Env* home_of_specials() {
  Env* home = nullptr;
  return find_home({current.frame, __builtin_frame_address(0), current.stack_base}, home) ? home : home_of_resumer();
}

}  // namespace shinku
