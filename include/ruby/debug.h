/* TracePoints and hooks, and views of the stack for debuggers and profilers. */
#pragma once

#include "ruby/ruby.h"

SHINKU_API_BEGIN

typedef uint32_t rb_event_flag_t;
#define RUBY_EVENT_NONE 0x0000
#define RUBY_EVENT_LINE 0x0001
#define RUBY_EVENT_CLASS 0x0002
#define RUBY_EVENT_END 0x0004
#define RUBY_EVENT_CALL 0x0008
#define RUBY_EVENT_RETURN 0x0010
#define RUBY_EVENT_C_CALL 0x0020
#define RUBY_EVENT_C_RETURN 0x0040
#define RUBY_EVENT_RAISE 0x0080
#define RUBY_EVENT_ALL 0x00ff
#define RUBY_EVENT_B_CALL 0x0100
#define RUBY_EVENT_B_RETURN 0x0200
#define RUBY_EVENT_THREAD_BEGIN 0x0400
#define RUBY_EVENT_THREAD_END 0x0800
#define RUBY_EVENT_FIBER_SWITCH 0x1000
#define RUBY_EVENT_SCRIPT_COMPILED 0x2000
#define RUBY_EVENT_RESCUE 0x4000
#define RUBY_EVENT_TRACEPOINT_ALL 0xffff
/* Asking for the collector's events raises NotImplementedError. */
#define RUBY_INTERNAL_EVENT_NEWOBJ 0x100000
#define RUBY_INTERNAL_EVENT_FREEOBJ 0x200000
#define RUBY_INTERNAL_EVENT_GC_START 0x400000
#define RUBY_INTERNAL_EVENT_GC_END_MARK 0x800000
#define RUBY_INTERNAL_EVENT_GC_END_SWEEP 0x1000000
#define RUBY_INTERNAL_EVENT_GC_ENTER 0x2000000
#define RUBY_INTERNAL_EVENT_GC_EXIT 0x4000000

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
VALUE rb_tracearg_eval_script(rb_trace_arg_t* event);

typedef void (*rb_event_hook_func_t)(rb_event_flag_t event, VALUE data, VALUE self, ID name, VALUE owner);
void rb_add_event_hook(rb_event_hook_func_t hook, rb_event_flag_t events, VALUE data);
void rb_thread_add_event_hook(VALUE thread, rb_event_hook_func_t hook, rb_event_flag_t events, VALUE data);
int rb_remove_event_hook(rb_event_hook_func_t hook);
int rb_thread_remove_event_hook(VALUE thread, rb_event_hook_func_t hook);

/* A signal handler may register and trigger a job. It then runs at the next poll. */
typedef void (*rb_postponed_job_func_t)(void* data);
typedef unsigned int rb_postponed_job_handle_t;
#define POSTPONED_JOB_HANDLE_INVALID UINT_MAX
rb_postponed_job_handle_t rb_postponed_job_preregister(unsigned int flags, rb_postponed_job_func_t job, void* data);
void rb_postponed_job_trigger(rb_postponed_job_handle_t handle);
int rb_postponed_job_register(unsigned int flags, rb_postponed_job_func_t job, void* data);
int rb_postponed_job_register_one(unsigned int flags, rb_postponed_job_func_t job, void* data);

/* In a signal handler this finds no frames, so call it from a postponed job. */
int rb_profile_frames(int start, int limit, VALUE* frames, int* lines);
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
/* Always nil, since there is no RubyVM. */
VALUE rb_debug_inspector_frame_iseq_get(const rb_debug_inspector_t* stack, long index);

SHINKU_API_END
