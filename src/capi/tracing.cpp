// TracePoints, event hooks and postponed jobs.
#include <algorithm>
#include <atomic>

#include "capi/frame.h"
#include "capi/heap_events.h"
#include "ruby/debug.h"
#include "runtime/calls/block.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/function.h"
#include "runtime/modules/method.h"
#include "runtime/threads/thread.h"

using namespace shinku;
using namespace shinku::capi;

namespace {

// An rb_trace_arg_t is the TracePoint itself, or the HeapHook.
bool is_about_heap(rb_trace_arg_t* event) { return std::bit_cast<Value>(event).is<HeapHook>() && heap_event; }

VALUE ask(rb_trace_arg_t* event, const char* name) {
  return is_about_heap(event) ? VALUE(nil) : call_method(std::bit_cast<VALUE>(event), name);
}

// The program's innermost frame, when the object was allocated.
ProfiledFrame place_of_heap_event() {
  ask_for_linked_frames();
  ProfiledFrame found{};
  auto look = [](const ProfiledFrame& frame, void* result) {
    if (frame.function) *static_cast<ProfiledFrame*>(result) = frame;
    return !frame.function;
  };
  if (!heap_event->stack) walk_linked_frames(look, &found);
  if (heap_event->stack)
    std::ranges::find_if_not(*heap_event->stack, [&](const auto& frame) { return look(frame, &found); });
  return found;
}

// Null if the events are a TracePoint's.
HeapHook* new_heap_hook(rb_event_flag_t events, VALUE data) {
  if (events <= RUBY_EVENT_TRACEPOINT_ALL) return nullptr;
  if ((events & RUBY_EVENT_TRACEPOINT_ALL) != 0)
    fail(classes.type_error, "Can not specify normal event and internal event simultaneously.");
  HeapHook* hook = HeapHook::create(classes.object);
  hook->events = events;
  hook->data = data;
  return hook;
}

VALUE new_trace_point(rb_event_flag_t events, Callback::Run run, void* hook, VALUE data) {
  return primitive("extension_trace_point", {Value::fixnum(events)}, new_callback(run, hook, data)->block);
}

VALUE set_tracing(VALUE trace_point, bool is_on) {
  if (!trace_point.is<HeapHook>()) return call_method(trace_point, is_on ? "enable" : "disable");
  set_enabled(trace_point.as<HeapHook>(), is_on);
  return nil;
}

VALUE run_event_hook(Callback& callback, Values arguments, Block*) {
  rb_trace_arg_t* event = rb_tracearg_from_tracepoint(arguments[0]);
  // Hooks ask the frame for the method in which the event happens.
  Context* context = user_frame().context;
  invocation().method = context ? context->method.get() : nullptr;
  VALUE name = rb_tracearg_method_id(event);
  VALUE owner = rb_tracearg_defined_class(event);
  reinterpret_cast<rb_event_hook_func_t>(callback.function)(
      rb_tracearg_event_flag(event), callback.data, rb_tracearg_self(event),
      name.is_nil() ? Symbol() : name.as_symbol(), owner.is_nil() ? boolean(false) : owner);
  return nil;
}
Value key_of(rb_event_hook_func_t hook) { return Value::fixnum(reinterpret_cast<intptr_t>(hook)); }
Value key_of(VALUE data) { return rb_uint2inum(data.bits()); }

// Signal handlers fill these in, so there is no lock.
struct Job {
  std::atomic<rb_postponed_job_func_t> function;
  std::atomic<void*> data;
  std::atomic<bool> is_due;
};
Job jobs[32];

Value run_postponed_jobs(Value) {
  for (Job& job : jobs) {
    if (!job.is_due || !job.is_due.exchange(false)) continue;
    TRY(run_extension({}, [&]() -> VALUE {
      if (has_untold_allocations) tell_of_allocations();
      job.function.load()(job.data);
      return nil;
    }));
  }
  return nil;
}

}  // namespace

VALUE rb_tracepoint_new(VALUE /*thread*/, rb_event_flag_t events, void (*hook)(VALUE, void*), void* data) {
  if (HeapHook* made = new_heap_hook(events, as_word(data))) {
    made->trace_point_function = hook;
    return made;
  }
  auto run = [](Callback& callback, Values arguments, Block*) -> VALUE {
    reinterpret_cast<void (*)(VALUE, void*)>(callback.function)(arguments[0], std::bit_cast<void*>(callback.data));
    return nil;
  };
  return new_trace_point(events, run, reinterpret_cast<void*>(hook), as_word(data));
}
VALUE rb_tracepoint_enable(VALUE trace_point) { return set_tracing(trace_point, true); }
VALUE rb_tracepoint_disable(VALUE trace_point) { return set_tracing(trace_point, false); }
VALUE rb_tracepoint_enabled_p(VALUE trace_point) {
  return trace_point.is<HeapHook>() ? boolean(is_enabled(trace_point.as<HeapHook>()))
                                    : call_method(trace_point, "enabled?");
}

rb_trace_arg_t* rb_tracearg_from_tracepoint(VALUE trace_point) { return std::bit_cast<rb_trace_arg_t*>(trace_point); }
rb_event_flag_t rb_tracearg_event_flag(rb_trace_arg_t* event) {
  if (is_about_heap(event)) return heap_event->flag;
  return primitive("extension_event_flag", {rb_tracearg_event(event)}).as_fixnum();
}
VALUE rb_tracearg_event(rb_trace_arg_t* event) { return ask(event, "event"); }
VALUE rb_tracearg_lineno(rb_trace_arg_t* event) {
  return is_about_heap(event) ? VALUE(Value::fixnum(place_of_heap_event().line)) : ask(event, "lineno");
}
VALUE rb_tracearg_path(rb_trace_arg_t* event) {
  Function* function = is_about_heap(event) ? place_of_heap_event().function : nullptr;
  return function ? VALUE(function->unit->path.get()) : ask(event, "path");
}
VALUE rb_tracearg_object(rb_trace_arg_t* event) {
  if (!is_about_heap(event) || heap_event->object.is_nil()) fail(classes.runtime_error, "not supported by this event");
  return as_word(heap_event->object.as_cell());
}
VALUE rb_tracearg_parameters(rb_trace_arg_t* event) { return ask(event, "parameters"); }
VALUE rb_tracearg_method_id(rb_trace_arg_t* event) {
  auto* method = is_about_heap(event) ? Value(place_of_heap_event().code).try_as<Method>() : nullptr;
  return method ? VALUE(method->original_name) : ask(event, "method_id");
}
VALUE rb_tracearg_callee_id(rb_trace_arg_t* event) { return ask(event, "callee_id"); }
VALUE rb_tracearg_defined_class(rb_trace_arg_t* event) {
  auto* method = is_about_heap(event) ? Value(place_of_heap_event().code).try_as<Method>() : nullptr;
  return method ? VALUE(method->defined_in.get()) : ask(event, "defined_class");
}
VALUE rb_tracearg_binding(rb_trace_arg_t* event) { return ask(event, "binding"); }
VALUE rb_tracearg_self(rb_trace_arg_t* event) { return ask(event, "self"); }
VALUE rb_tracearg_return_value(rb_trace_arg_t* event) { return ask(event, "return_value"); }
VALUE rb_tracearg_raised_exception(rb_trace_arg_t* event) { return ask(event, "raised_exception"); }
VALUE rb_tracearg_instruction_sequence(rb_trace_arg_t* event) { return ask(event, "instruction_sequence"); }
VALUE rb_tracearg_eval_script(rb_trace_arg_t* event) { return ask(event, "eval_script"); }

void rb_thread_add_event_hook(VALUE thread, rb_event_hook_func_t hook, rb_event_flag_t events, VALUE data) {
  if (HeapHook* made = new_heap_hook(events, data)) {
    made->plain_function = hook;
    return set_enabled(made, true);
  }
  VALUE trace_point = new_trace_point(events, run_event_hook, reinterpret_cast<void*>(hook), data);
  primitive("extension_add_hook", {key_of(hook), thread, trace_point, key_of(data)});
}
void rb_add_event_hook(rb_event_hook_func_t hook, rb_event_flag_t events, VALUE data) {
  rb_thread_add_event_hook(nil, hook, events, data);
}
void rb_thread_add_event_hook2(VALUE thread, rb_event_hook_func_t hook, rb_event_flag_t events, VALUE data,
                               rb_event_hook_flag_t flags) {
  if ((flags & RUBY_EVENT_HOOK_FLAG_RAW_ARG) == 0) return rb_thread_add_event_hook(thread, hook, events, data);
  if (HeapHook* made = new_heap_hook(events, data)) {
    made->plain_function = hook;
    made->takes_event = true;
    return set_enabled(made, true);
  }
  auto run = [](Callback& callback, Values arguments, Block*) -> VALUE {
    reinterpret_cast<RawEventHook>(callback.function)(callback.data, rb_tracearg_from_tracepoint(arguments[0]));
    return nil;
  };
  VALUE trace_point = new_trace_point(events, run, reinterpret_cast<void*>(hook), data);
  primitive("extension_add_hook", {key_of(hook), thread, trace_point, key_of(data)});
}
void rb_add_event_hook2(rb_event_hook_func_t hook, rb_event_flag_t events, VALUE data, rb_event_hook_flag_t flags) {
  rb_thread_add_event_hook2(nil, hook, events, data, flags);
}
int rb_thread_remove_event_hook_with_data(VALUE thread, rb_event_hook_func_t hook, VALUE data) {
  Value key = data.is_undefined() ? nil : key_of(data);
  return remove_heap_hooks(hook, data) +
         static_cast<int>(primitive("extension_remove_hook", {key_of(hook), thread, key}).as_fixnum());
}
int rb_remove_event_hook_with_data(rb_event_hook_func_t hook, VALUE data) {
  return rb_thread_remove_event_hook_with_data(nil, hook, data);
}
int rb_thread_remove_event_hook(VALUE thread, rb_event_hook_func_t hook) {
  return rb_thread_remove_event_hook_with_data(thread, hook, Value::undefined());
}
int rb_remove_event_hook(rb_event_hook_func_t hook) { return rb_thread_remove_event_hook(nil, hook); }

rb_postponed_job_handle_t rb_postponed_job_preregister(unsigned int /*flags*/, rb_postponed_job_func_t function,
                                                       void* data) {
  for (Job& job : jobs) {
    rb_postponed_job_func_t present = nullptr;
    if (!job.function.compare_exchange_strong(present, function) && present != function) continue;
    job.data = data;
    return &job - jobs;
  }
  return POSTPONED_JOB_HANDLE_INVALID;
}

void rb_postponed_job_trigger(rb_postponed_job_handle_t handle) {
  jobs[handle].is_due = true;
  post_request(current.thread ? &current : main_thread->native_state, requests::finalize);
}

// Zero if there is no room, and two if the job was due already.
int rb_postponed_job_register_one(unsigned int flags, rb_postponed_job_func_t job, void* data) {
  rb_postponed_job_handle_t handle = rb_postponed_job_preregister(flags, job, data);
  if (handle == POSTPONED_JOB_HANDLE_INVALID) return 0;
  bool was_due = jobs[handle].is_due;
  rb_postponed_job_trigger(handle);
  return was_due ? 2 : 1;
}
int rb_postponed_job_register(unsigned int flags, rb_postponed_job_func_t job, void* data) {
  return rb_postponed_job_register_one(flags, job, data) != 0;
}

BUILTINS { define_primitive("run_postponed_jobs", run_postponed_jobs); }
