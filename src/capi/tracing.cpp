// TracePoints, event hooks and postponed jobs.
#include <atomic>

#include "capi/frame.h"
#include "ruby/debug.h"
#include "runtime/block.h"
#include "runtime/builtin.h"
#include "runtime/thread.h"

using namespace shinku;
using namespace shinku::capi;

namespace {

// An rb_trace_arg_t is the TracePoint itself.
VALUE ask(rb_trace_arg_t* event, const char* name) { return call_method(std::bit_cast<VALUE>(event), name); }

VALUE new_trace_point(rb_event_flag_t events, Callback::Run run, void* hook, VALUE data) {
  if (events > RUBY_EVENT_TRACEPOINT_ALL) fail(classes.not_implemented_error, "Shinku has no events for the collector");
  return primitive("extension_trace_point", {Value::fixnum(events)}, new_callback(run, hook, data)->block);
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
      job.function.load()(job.data);
      return nil;
    }));
  }
  return nil;
}

}  // namespace

VALUE rb_tracepoint_new(VALUE /*thread*/, rb_event_flag_t events, void (*hook)(VALUE, void*), void* data) {
  auto run = [](Callback& callback, Values arguments, Block*) -> VALUE {
    reinterpret_cast<void (*)(VALUE, void*)>(callback.function)(arguments[0], std::bit_cast<void*>(callback.data));
    return nil;
  };
  return new_trace_point(events, run, reinterpret_cast<void*>(hook), as_word(data));
}
VALUE rb_tracepoint_enable(VALUE trace_point) { return call_method(trace_point, "enable"); }
VALUE rb_tracepoint_disable(VALUE trace_point) { return call_method(trace_point, "disable"); }
VALUE rb_tracepoint_enabled_p(VALUE trace_point) { return call_method(trace_point, "enabled?"); }

rb_trace_arg_t* rb_tracearg_from_tracepoint(VALUE trace_point) { return std::bit_cast<rb_trace_arg_t*>(trace_point); }
rb_event_flag_t rb_tracearg_event_flag(rb_trace_arg_t* event) {
  return primitive("extension_event_flag", {rb_tracearg_event(event)}).as_fixnum();
}
VALUE rb_tracearg_event(rb_trace_arg_t* event) { return ask(event, "event"); }
VALUE rb_tracearg_lineno(rb_trace_arg_t* event) { return ask(event, "lineno"); }
VALUE rb_tracearg_path(rb_trace_arg_t* event) { return ask(event, "path"); }
VALUE rb_tracearg_parameters(rb_trace_arg_t* event) { return ask(event, "parameters"); }
VALUE rb_tracearg_method_id(rb_trace_arg_t* event) { return ask(event, "method_id"); }
VALUE rb_tracearg_callee_id(rb_trace_arg_t* event) { return ask(event, "callee_id"); }
VALUE rb_tracearg_defined_class(rb_trace_arg_t* event) { return ask(event, "defined_class"); }
VALUE rb_tracearg_binding(rb_trace_arg_t* event) { return ask(event, "binding"); }
VALUE rb_tracearg_self(rb_trace_arg_t* event) { return ask(event, "self"); }
VALUE rb_tracearg_return_value(rb_trace_arg_t* event) { return ask(event, "return_value"); }
VALUE rb_tracearg_raised_exception(rb_trace_arg_t* event) { return ask(event, "raised_exception"); }
VALUE rb_tracearg_eval_script(rb_trace_arg_t* event) { return ask(event, "eval_script"); }

void rb_thread_add_event_hook(VALUE thread, rb_event_hook_func_t hook, rb_event_flag_t events, VALUE data) {
  VALUE trace_point = new_trace_point(events, run_event_hook, reinterpret_cast<void*>(hook), data);
  primitive("extension_add_hook", {key_of(hook), thread, trace_point});
}
void rb_add_event_hook(rb_event_hook_func_t hook, rb_event_flag_t events, VALUE data) {
  rb_thread_add_event_hook(nil, hook, events, data);
}
int rb_thread_remove_event_hook(VALUE thread, rb_event_hook_func_t hook) {
  return static_cast<int>(primitive("extension_remove_hook", {key_of(hook), thread}).as_fixnum());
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
