// The stack as debuggers and profilers see it.
#include <csignal>

#include "capi/frame.h"
#include "capi/heap_events.h"
#include "core/binding/evaluate.h"
#include "core/exception/backtrace.h"
#include "core/ruby_vm/instruction_sequence.h"
#include "heap/world.h"
#include "ruby/debug.h"
#include "ruby/thread.h"
#include "runtime/calls/block.h"
#include "runtime/errors/method_label.h"
#include "runtime/threads/thread.h"
#include "runtime/values/array.h"

using namespace shinku;
using namespace shinku::capi;

struct rb_debug_inspector_struct {
  enum Part : uint8_t { self, owner, binding, function };
  Array* frames;  // Each is an Array of its parts.
  VALUE locations;

  [[nodiscard]] VALUE at(long index, Part part) const {
    if (static_cast<size_t>(index) >= frames->size()) fail(classes.argument_error, "no such frame");
    return frames->at(index).as<Array>()->at(part);
  }
};

// As in backtraces, a method of the core library is one frame, with none of its blocks and primitives.
static bool is_inspected(const FrameView& frame) {
  Method* method = frame.context->method;
  bool is_shown = !frame.function || !frame.function->is_core() || (method && method->function() == frame.function);
  return is_shown && !(method && method->has(Method::frameless_flag));
}

VALUE rb_debug_inspector_open(rb_debug_inspector_func_t body, void* data) {
  rb_debug_inspector_t stack{new_array(),
                             call_core(classes.kernel, "caller_locations", main_object, {Value::fixnum(0)})};
  walk_frames([&](const FrameView& frame) {
    if (!is_inspected(frame)) return true;
    Method* method = frame.context->method;
    Value binding = frame.is_user_code() ? binding_of(frame) : nil;
    stack.frames->push(array_of(frame.self, method ? Value::cell_or_nil(method->owner) : nil, binding,
                                Value::cell_or_nil(frame.function)));
    return true;
  });
  rb_ary_resize(stack.locations, static_cast<long>(std::min(stack.frames->size(), as_array(stack.locations)->size())));
  return body(&stack, data);
}

VALUE rb_debug_inspector_backtrace_locations(const rb_debug_inspector_t* stack) { return stack->locations; }
VALUE rb_debug_inspector_frame_self_get(const rb_debug_inspector_t* stack, long index) {
  return stack->at(index, rb_debug_inspector_t::self);
}
VALUE rb_debug_inspector_frame_class_get(const rb_debug_inspector_t* stack, long index) {
  return stack->at(index, rb_debug_inspector_t::owner);
}
VALUE rb_debug_inspector_frame_binding_get(const rb_debug_inspector_t* stack, long index) {
  return stack->at(index, rb_debug_inspector_t::binding);
}
VALUE rb_debug_inspector_frame_iseq_get(const rb_debug_inspector_t* stack, long index) {
  return instruction_sequence_of(stack->at(index, rb_debug_inspector_t::function).try_as<Function>());
}
VALUE rb_debug_inspector_frame_depth(const rb_debug_inspector_t* stack, long index) {
  return Value::fixnum(static_cast<long>(stack->frames->size()) - index);
}
VALUE rb_debug_inspector_current_depth() {
  int64_t depth = 0;
  walk_frames([&](const FrameView& frame) {
    depth += is_inspected(frame) ? 1 : 0;
    return true;
  });
  return Value::fixnum(depth);
}

namespace {

// A profiler's frame is its Method, or its Function outside any method.
Method* method_of(VALUE frame) { return frame.try_as<Method>(); }
Function* user_function_of(VALUE frame) {
  Function* function = method_of(frame) ? method_of(frame)->function() : frame.try_as<Function>();
  return function && !function->is_core() ? function : nullptr;
}

bool is_in_timer_handler() {
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  return sigismember(&blocked, SIGPROF) || sigismember(&blocked, SIGALRM);
}

struct Sample {
  int to_skip;
  int limit;
  VALUE* frames;
  int* lines;
  int count = 0;

  // Whether it has room for more.
  bool add(Cell* code, int line) {
    if (count >= limit) return false;
    if (to_skip-- > 0) return true;
    if (lines) lines[count] = line;
    frames[count++] = as_word(code);
    return true;
  }

  void add_stack(const StackPosition* position) {
    auto visit = [this](const FrameView& frame) {
      Cell* method = frame.context->method;
      return !is_visible(frame) || add(method ? method : frame.function, frame.is_user_code() ? frame.line() : 0);
    };
    walk_frames(visit, position);
  }
};

}  // namespace

int rb_profile_frames(int start, int limit, VALUE* frames, int* lines) {
  if (!current.thread) return 0;
  Sample sample{start, limit, frames, lines};
  bool is_allocation = heap_event && heap_event->flag == RUBY_INTERNAL_EVENT_NEWOBJ;
  if (is_allocation || is_in_timer_handler()) ask_for_linked_frames();
  if (heap_event && heap_event->stack) {
    for (const ProfiledFrame& frame : *heap_event->stack) sample.add(frame.code, frame.line);
  } else if (heap_event || !ruby_thread_has_gvl_p() || !as_foreign(current.frame) || is_in_timer_handler()) {
    auto add = [](const ProfiledFrame& frame, void* data) {
      return static_cast<Sample*>(data)->add(frame.code, frame.line);
    };
    walk_linked_frames(add, &sample);
  } else {
    sample.add_stack(nullptr);
  }
  return sample.count;
}

int rb_profile_thread_frames(VALUE thread, int start, int limit, VALUE* frames, int* lines) {
  if (thread.is_nil() || thread.as_cell() == current.thread) return rb_profile_frames(start, limit, frames, lines);
  if (!ruby_thread_has_gvl_p() || heap_event || is_in_timer_handler()) return 0;
  auto* other = checked<Thread>(thread, T_DATA);
  Sample sample{start, limit, frames, lines};
  heap::StoppedWorld stopped;
  if (!other->native_state) return 0;
  StackPosition position = position_of_thread(other);
  sample.add_stack(&position);
  return sample.count;
}

VALUE rb_profile_frame_path(VALUE frame) {
  Function* function = user_function_of(frame);
  return function ? function->unit->path.get() : nil;
}
VALUE rb_profile_frame_absolute_path(VALUE frame) {
  Function* function = user_function_of(frame);
  return function ? Value::cell_or_nil(function->unit->real_path) : new_string("<cfunc>");
}
VALUE rb_profile_frame_first_lineno(VALUE frame) {
  Function* function = user_function_of(frame);
  return function ? Value::fixnum(function->image->start.line) : nil;
}
VALUE rb_profile_frame_method_name(VALUE frame) {
  return method_of(frame) ? rb_id2str(method_of(frame)->original_name) : VALUE(nil);
}
VALUE rb_profile_frame_qualified_method_name(VALUE frame) {
  return method_of(frame) ? frame_label(nullptr, method_of(frame)) : nil;
}
VALUE rb_profile_frame_full_label(VALUE frame) {
  return frame.is<Function>() ? VALUE(frame_label(frame.as<Function>(), nullptr))
                              : rb_profile_frame_qualified_method_name(frame);
}
VALUE rb_profile_frame_label(VALUE frame) {
  if (!user_function_of(frame)) return nil;
  return method_of(frame) ? rb_profile_frame_method_name(frame) : rb_profile_frame_full_label(frame);
}
VALUE rb_profile_frame_base_label(VALUE frame) {
  return primitive("extension_base_label", {rb_profile_frame_label(frame)});
}
VALUE rb_profile_frame_singleton_method_p(VALUE frame) {
  return boolean(method_of(frame) && method_of(frame)->defined_in->is_singleton());
}
VALUE rb_profile_frame_classpath(VALUE frame) {
  if (!method_of(frame)) return nil;
  Module* owner = method_of(frame)->defined_in;
  Value named = owner->is_singleton() ? owner->attached.get() : owner;
  return named.is<Module>() ? rb_class_path(named) : rb_any_to_s(named);
}
