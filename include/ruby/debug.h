/* TracePoints, and a view of the stack for debuggers. */
#pragma once

#include "ruby/api/types.h"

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

VALUE rb_tracepoint_new(VALUE thread, rb_event_flag_t events, void (*hook)(VALUE trace_point, void* data), void* data);
VALUE rb_tracepoint_enable(VALUE trace_point);
VALUE rb_tracepoint_disable(VALUE trace_point);
VALUE rb_tracepoint_enabled_p(VALUE trace_point);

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
