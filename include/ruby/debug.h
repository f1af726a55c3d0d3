/* TracePoints and hooks, and views of the stack for debuggers and profilers. */
#pragma once
#define RB_DEBUG_H 1

#include "ruby/ruby.h"

SHINKU_API_BEGIN

VALUE rb_tracepoint_new(VALUE thread, rb_event_flag_t events, void (*hook)(VALUE trace_point, void* data), void* data);
VALUE rb_tracepoint_enable(VALUE trace_point);
VALUE rb_tracepoint_disable(VALUE trace_point);
VALUE rb_tracepoint_enabled_p(VALUE trace_point);

typedef struct rb_trace_arg_struct rb_trace_arg_t;
rb_trace_arg_t* rb_tracearg_from_tracepoint(VALUE trace_point);
rb_event_flag_t rb_tracearg_event_flag(rb_trace_arg_t* event);
VALUE rb_tracearg_event(rb_trace_arg_t* event);
VALUE rb_tracearg_lineno(rb_trace_arg_t* event);
VALUE rb_tracearg_path(rb_trace_arg_t* event);
VALUE rb_tracearg_parameters(rb_trace_arg_t* event);
VALUE rb_tracearg_method_id(rb_trace_arg_t* event);
VALUE rb_tracearg_callee_id(rb_trace_arg_t* event);
VALUE rb_tracearg_defined_class(rb_trace_arg_t* event);
VALUE rb_tracearg_binding(rb_trace_arg_t* event);
VALUE rb_tracearg_self(rb_trace_arg_t* event);
VALUE rb_tracearg_return_value(rb_trace_arg_t* event);
VALUE rb_tracearg_raised_exception(rb_trace_arg_t* event);
VALUE rb_tracearg_object(rb_trace_arg_t* event);
VALUE rb_tracearg_eval_script(rb_trace_arg_t* event);
VALUE rb_tracearg_instruction_sequence(rb_trace_arg_t* event);

void rb_thread_add_event_hook(VALUE thread, rb_event_hook_func_t hook, rb_event_flag_t events, VALUE data);
/* With RAW_ARG, the hook gets its data and an rb_trace_arg_t. */
typedef enum {
  RUBY_EVENT_HOOK_FLAG_SAFE = 1,
  RUBY_EVENT_HOOK_FLAG_DELETED = 2,
  RUBY_EVENT_HOOK_FLAG_RAW_ARG = 4
} rb_event_hook_flag_t;
void rb_add_event_hook2(rb_event_hook_func_t hook, rb_event_flag_t events, VALUE data, rb_event_hook_flag_t flags);
void rb_thread_add_event_hook2(VALUE thread, rb_event_hook_func_t hook, rb_event_flag_t events, VALUE data,
                               rb_event_hook_flag_t flags);
int rb_thread_remove_event_hook(VALUE thread, rb_event_hook_func_t hook);
int rb_thread_remove_event_hook_with_data(VALUE thread, rb_event_hook_func_t hook, VALUE data);
int rb_remove_event_hook_with_data(rb_event_hook_func_t hook, VALUE data);

/* A signal handler may register and trigger a job. It then runs at the next poll. */
typedef void (*rb_postponed_job_func_t)(void* data);
typedef unsigned int rb_postponed_job_handle_t;
#define POSTPONED_JOB_HANDLE_INVALID UINT_MAX
rb_postponed_job_handle_t rb_postponed_job_preregister(unsigned int flags, rb_postponed_job_func_t job, void* data);
void rb_postponed_job_trigger(rb_postponed_job_handle_t handle);
int rb_postponed_job_register(unsigned int flags, rb_postponed_job_func_t job, void* data);
int rb_postponed_job_register_one(unsigned int flags, rb_postponed_job_func_t job, void* data);

/* Calling it from a signal handler or an allocation's hook turns the JIT off. From a postponed job it does not. */
int rb_profile_frames(int start, int limit, VALUE* frames, int* lines);
int rb_profile_thread_frames(VALUE thread, int start, int limit, VALUE* frames, int* lines);
VALUE rb_profile_frame_path(VALUE frame);
VALUE rb_profile_frame_absolute_path(VALUE frame);
VALUE rb_profile_frame_first_lineno(VALUE frame);
VALUE rb_profile_frame_label(VALUE frame);
VALUE rb_profile_frame_base_label(VALUE frame);
VALUE rb_profile_frame_full_label(VALUE frame);
VALUE rb_profile_frame_classpath(VALUE frame);
VALUE rb_profile_frame_singleton_method_p(VALUE frame);
VALUE rb_profile_frame_method_name(VALUE frame);
VALUE rb_profile_frame_qualified_method_name(VALUE frame);

typedef struct rb_debug_inspector_struct rb_debug_inspector_t;
typedef VALUE (*rb_debug_inspector_func_t)(const rb_debug_inspector_t* stack, void* data);
VALUE rb_debug_inspector_open(rb_debug_inspector_func_t body, void* data);
VALUE rb_debug_inspector_backtrace_locations(const rb_debug_inspector_t* stack);
VALUE rb_debug_inspector_frame_self_get(const rb_debug_inspector_t* stack, long index);
VALUE rb_debug_inspector_frame_class_get(const rb_debug_inspector_t* stack, long index);
VALUE rb_debug_inspector_frame_binding_get(const rb_debug_inspector_t* stack, long index);
#define RB_DEBUG_INSPECTOR_FRAME_DEPTH(stack, index) rb_debug_inspector_frame_depth(stack, index)
VALUE rb_debug_inspector_frame_depth(const rb_debug_inspector_t* stack, long index);
VALUE rb_debug_inspector_current_depth(void);
VALUE rb_debug_inspector_frame_iseq_get(const rb_debug_inspector_t* stack, long index);

SHINKU_API_END
