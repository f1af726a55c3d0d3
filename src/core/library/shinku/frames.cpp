// Shinku::Frames, under lib/shinku/debugger.rb: the frames of a program's own code, in any thread.
#include "core/binding/evaluate.h"
#include "core/exception/backtrace.h"
#include "core/loader/extension.h"
#include "heap/world.h"
#include "interpreter/tiering.h"
#include "runtime/array.h"
#include "runtime/builtin.h"
#include "runtime/frame_variables.h"
#include "runtime/function.h"
#include "runtime/string.h"
#include "runtime/thread.h"
#include "runtime/turns.h"
#include "runtime/watchpoint.h"

namespace shinku {

namespace {

// Gives `look` the position, which is null for this thread. It is not called for a dead one.
template <class Look>
void with_stack_of(Thread* thread, Look look) {
  run_alone();
  if (thread == current_thread()) return look(nullptr);

  heap::StoppedWorld stopped;
  if (!thread->native_state) return;
  StackPosition position = position_of_thread(thread);
  look(&position);
}

// From the innermost outwards, each as [label, path, line].
Array* list_at(const StackPosition* position) {
  Array* frames = new_array();
  walk_frames(
      [&](const FrameView& frame) {
        if (!frame.is_user_code()) return true;
        frames->push(array_of(frame_label(frame.function, frame.context->method), frame.function->unit->path.get(),
                              Value::fixnum(frame.line())));
        return true;
      },
      position);
  return frames;
}

Value list(Value /*self*/, Thread* thread) {
  Array* frames = new_array();
  with_stack_of(thread, [&](const StackPosition* position) { frames = list_at(position); });
  return frames;
}

Value own_depth(Value /*self*/) {
  int64_t count = 0;
  walk_frames([&](const FrameView& frame) { return count += frame.is_user_code() ? 1 : 0, true; });
  return Value::fixnum(count);
}

// Of the frame that has this many outside it, or nil.
Value binding_at(Value /*self*/, Thread* thread, ToInt depth) {
  struct Search {
    int64_t frames_to_pass;
    Value found = Value::nil();
  } search{};
  auto visit = [](const FrameView& frame, void* data) {
    auto* search = static_cast<Search*>(data);
    if (!frame.is_user_code() || search->frames_to_pass-- != 0) return true;
    search->found = binding_of(frame);
    return false;
  };
  if (Watchpoint* of_all_code = untraced_watchpoint()) of_all_code->fire();
  with_stack_of(thread, [&](const StackPosition* position) {
    search.frames_to_pass = static_cast<int64_t>(list_at(position)->size()) - 1 - depth;
    walk_frames_with_variables(visit, &search, position);
  });
  return search.found;
}

}  // namespace

EXTENSION("shinku/frames") {
  Module* frames = TRY(open_extension_module(TRY(open_extension_module(classes.object, "Shinku")), "Frames"));
  define_singleton_method(frames, "list", list);
  define_singleton_method(frames, "depth", own_depth);
  define_singleton_method(frames, "binding_at", binding_at);
  return success;
}

}  // namespace shinku
