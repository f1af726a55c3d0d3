#include "runtime/frame.h"

#include <dlfcn.h>
#include <atomic>

#include "heap/collector.h"
#include "runtime/block.h"
#include "runtime/buffer.h"
#include "runtime/foreign_frame.h"
#include "runtime/frame_variables.h"
#include "runtime/symbol.h"
#include "runtime/thread.h"
#include "runtime/thread_state.h"

namespace shinku {

namespace {

struct NativeFrame {
  const NativeFrame* caller;
  const void* return_address;
};

extern "C" const char __executable_start[], etext[];

bool is_in_shared_library(const void* code) {
  dl_find_object library;
  return (code < __executable_start || code >= etext) && _dl_find_object(const_cast<void*>(code), &library) == 0;
}

FrameView view_of(Frame* frame) {
  Function* function = frame->function;
  if (!function) {
    return {nullptr, 0, frame->context, reinterpret_cast<BuiltinFrame*>(frame)->builtin_self, nullptr, false, nullptr};
  }
  auto pc = static_cast<uint32_t>(frame->pc - function->code);
  return {function, pc, frame->context, frame->registers()[0], frame->env, method_block_of(frame) != nullptr, frame};
}

// Null if no code could read its special variables.
Env* home_of(Env* env) {
  for (Env* scope = env; scope; scope = scope->parent) {
    constexpr uint16_t observing = FunctionImage::uses_special_variables | FunctionImage::exposes_binding;
    if ((scope->function->image_flags & observing) != 0) return scope->outermost();
  }
  return nullptr;
}

// Each thread has its own special variables of a scope. They form a list that only grows at its head.
constexpr size_t owner_slot = 2;
constexpr size_t next_slot = 3;

template <class T>
bool replace_atomically(Cell* owner, void* place, T expected, T wanted) {
  heap::write_barrier(owner, std::bit_cast<uint64_t>(wanted), place);
  auto seen = std::bit_cast<uint64_t>(expected);
  return __atomic_compare_exchange_n(static_cast<uint64_t*>(place), &seen, std::bit_cast<uint64_t>(wanted), false,
                                     __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}

ValueBuffer* first_specials(Env* home) { return static_cast<ValueBuffer*>(home->specials.get()); }
ValueBuffer* next_specials(ValueBuffer* specials) { return specials->slots()[next_slot].try_as<ValueBuffer>(); }

[[gnu::noinline]] ValueBuffer* add_specials(Env* home) {
  for (ValueBuffer* specials = first_specials(home); specials; specials = next_specials(specials)) {
    Value owner = specials->slots()[owner_slot];
    if (!owner.as<Thread>()->is_alive() &&
        replace_atomically(specials, specials->slots() + owner_slot, owner, Value(current.thread))) {
      std::fill_n(specials->slots(), owner_slot, Value::nil());
      return specials;
    }
  }
  ValueBuffer* specials = new_value_buffer(next_slot + 1);
  std::fill_n(specials->slots(), owner_slot, Value::nil());
  specials->store(owner_slot, current.thread);
  while (true) {
    ValueBuffer* first = first_specials(home);
    specials->store(next_slot, Value::cell_or_nil(first));
    if (!current.is_parallel) {
      home->specials.set(home, specials);
      return specials;
    }
    if (replace_atomically(home, &home->specials, first, specials)) return specials;
  }
}

ValueBuffer* specials_of(Env* home) {
  for (ValueBuffer* specials = first_specials(home); specials; specials = next_specials(specials)) {
    if (specials->slots()[owner_slot] == current.thread) return specials;
  }
  return add_specials(home);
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
      if (foreign && is_in_shared_library(native->return_address)) break;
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

void walk_frames_with_variables(FrameVisitor visit, void* data, const StackPosition* position) {
  walk_stack(
      position ? *position : StackPosition{current.frame, __builtin_frame_address(0), current.stack_base},
      [=](const void* address, const void* frame) { return visit_compiled_variables(address, frame, visit, data); },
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

Env* capture_env(const FrameView& view) {
  Env* env = view.env;
  if (view.interpreted && !view.function->has_env()) {
    env = capture_registers(view.interpreted);
  } else if (!env || env->function != view.function) {
    // Compiled code keeps the variables of a scope that never names a binding to itself.
    size_t count = std::max(view.function->env_slot_count, view.function->local_count);
    env = heap::allocate<Env>(CellType::env, 0, sizeof(Env) + count * sizeof(Value));
    env->function.set(env, view.function);
    std::fill_n(env->slots(), count, Value::nil());
  }
  promote_env(env);
  return env;
}

// The return addresses of compiled calls whose code cannot read its special variables. Only a collection frees code.
static constinit std::atomic<const void*> heedless_calls[512];

static std::atomic<const void*>& heedless_place(const void* address) {
  return heedless_calls[reinterpret_cast<uintptr_t>(address) / 8 % std::size(heedless_calls)];
}

static void note_heedless_call(const void* address) {
  static std::atomic<bool> is_swept;
  if (!is_swept && !is_swept.exchange(true)) {
    heap::add_weak_sweeper([](heap::Collection) {
      for (auto& call : heedless_calls) call.store(nullptr, std::memory_order_relaxed);
    });
  }
  heedless_place(address).store(address, std::memory_order_relaxed);
}

// Nearly every match and line comes here, so it does without whole views of the frames.
Env* home_of_specials() {
  Env* home = nullptr;
  walk_stack(
      {current.frame, __builtin_frame_address(0), current.stack_base},
      [&](const void* address, const void* frame) {
        if (address >= __executable_start && address < etext) return true;
        if (heedless_place(address).load(std::memory_order_relaxed) == address) return false;
        Env* env = nullptr;
        if (!find_compiled_user_env(address, frame, env)) return true;
        if (home = home_of(env); !home) note_heedless_call(address);
        return false;
      },
      [&](Frame* frame) {
        if (!frame->function || frame->function->is_core()) return true;
        home = home_of(frame->env);
        return false;
      });
  return home;
}

Value get_special(Special which) {
  Env* home = home_of_specials();
  return home && home->specials ? specials_of(home)->slots()[static_cast<size_t>(which)] : Value::nil();
}

void set_special(Env* home, Special which, Value value) {
  if (home) specials_of(home)->store(static_cast<size_t>(which), value);
}

void set_special(Special which, Value value) { set_special(home_of_specials(), which, value); }

void set_special_for_block(Block* block, Special which, Value value) { set_special(home_of(block->env), which, value); }

}  // namespace shinku
