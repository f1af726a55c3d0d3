// TracePoints, and the stack as a debugger sees it.
#include "capi/frame.h"
#include "core/binding/evaluate.h"
#include "ruby/debug.h"
#include "runtime/array.h"
#include "runtime/block.h"

using namespace shinku;
using namespace shinku::capi;

struct rb_debug_inspector_struct {
  enum Part : uint8_t { self, owner, binding };
  Array* frames;  // Each is an Array of its parts.
  VALUE locations;

  [[nodiscard]] VALUE at(long index, Part part) const {
    if (static_cast<size_t>(index) >= frames->size()) fail(classes.argument_error, "no such frame");
    return frames->at(index).as<Array>()->at(part);
  }
};

VALUE rb_debug_inspector_open(rb_debug_inspector_func_t body, void* data) {
  rb_debug_inspector_t stack{new_array(), call_core(classes.kernel, "caller_locations", main_object, {Value::fixnum(0)})};
  // As backtraces do, it shows a method of the core library as one frame, and none of its blocks and primitives.
  walk_frames([&](const FrameView& frame) {
    Method* method = frame.context->method;
    bool is_shown = frame.function ? !frame.function->is_core() || (method && method->function() == frame.function) : true;
    if (!is_shown || (method && method->has(Method::frameless_flag))) return true;
    Value binding = frame.is_user_code() ? binding_of(frame) : nil;
    stack.frames->push(array_of(frame.self, method ? Value::cell_or_nil(method->owner) : nil, binding));
    return true;
  });
  rb_ary_resize(stack.locations, static_cast<long>(std::min(stack.frames->size(), as_array(stack.locations)->size())));
  return body(&stack, data);
}

VALUE rb_debug_inspector_backtrace_locations(const rb_debug_inspector_t* stack) { return stack->locations; }
VALUE rb_debug_inspector_frame_self_get(const rb_debug_inspector_t* stack, long index) { return stack->at(index, rb_debug_inspector_t::self); }
VALUE rb_debug_inspector_frame_class_get(const rb_debug_inspector_t* stack, long index) { return stack->at(index, rb_debug_inspector_t::owner); }
VALUE rb_debug_inspector_frame_binding_get(const rb_debug_inspector_t* stack, long index) { return stack->at(index, rb_debug_inspector_t::binding); }
VALUE rb_debug_inspector_frame_iseq_get(const rb_debug_inspector_t*, long) { return nil; }

VALUE rb_tracepoint_new(VALUE /*thread*/, rb_event_flag_t events, void (*hook)(VALUE, void*), void* data) {
  auto run = [](Callback& callback, Values arguments, Block*) -> VALUE {
    reinterpret_cast<void (*)(VALUE, void*)>(callback.function)(arguments[0], std::bit_cast<void*>(callback.data));
    return nil;
  };
  return primitive("extension_trace_point", {Value::fixnum(events)}, new_callback(run, reinterpret_cast<void*>(hook), as_word(data))->block);
}
VALUE rb_tracepoint_enable(VALUE trace_point) { return call_method(trace_point, "enable"); }
VALUE rb_tracepoint_disable(VALUE trace_point) { return call_method(trace_point, "disable"); }
VALUE rb_tracepoint_enabled_p(VALUE trace_point) { return call_method(trace_point, "enabled?"); }
