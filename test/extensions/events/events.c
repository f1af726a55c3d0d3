/* What profilers hook into. */
#include <ruby.h>
#include <ruby/debug.h>
#include <ruby/thread.h>
#include <signal.h>

static long allocations;
static long deaths;
static long phases;
static long turns;
static VALUE watched_class;
static VALUE last_frames[8];
static int last_lines[8];
static int frame_count;

static void on_heap_event(VALUE trace_point, void* data) {
  rb_trace_arg_t* event = rb_tracearg_from_tracepoint(trace_point);
  rb_event_flag_t flag = rb_tracearg_event_flag(event);
  if (flag == RUBY_INTERNAL_EVENT_FREEOBJ) deaths++;
  if (flag == RUBY_INTERNAL_EVENT_GC_START && rb_gc_count() + 1 > 0) phases |= 1;
  if (flag == RUBY_INTERNAL_EVENT_GC_END_SWEEP) phases |= 2;
  if (flag != RUBY_INTERNAL_EVENT_NEWOBJ) return;
  VALUE object = rb_tracearg_object(event);
  if (!RB_TYPE_P(object, T_OBJECT) || RBASIC_CLASS(object) != watched_class) return;
  allocations++;
  frame_count = rb_profile_frames(0, 8, last_frames, last_lines);
}

static VALUE labels(void) {
  VALUE names = rb_ary_new();
  for (int index = 0; index < frame_count; index++) rb_ary_push(names, rb_profile_frame_full_label(last_frames[index]));
  return names;
}

static VALUE watch_heap(VALUE self, VALUE klass) {
  rb_event_flag_t events = RUBY_INTERNAL_EVENT_NEWOBJ | RUBY_INTERNAL_EVENT_FREEOBJ | RUBY_INTERNAL_EVENT_GC_START |
                           RUBY_INTERNAL_EVENT_GC_END_SWEEP;
  VALUE trace_point = rb_tracepoint_new(Qnil, events, on_heap_event, NULL);
  watched_class = klass;
  rb_tracepoint_enable(trace_point);
  rb_yield(Qnil);
  rb_tracepoint_disable(trace_point);
  return rb_ary_new_from_args(4, LONG2NUM(allocations), LONG2NUM(deaths), LONG2NUM(phases), labels());
}

static void on_turn(rb_event_flag_t event, const rb_internal_thread_event_data_t* facts, void* main_thread) {
  if (facts->thread != (VALUE)main_thread) __atomic_fetch_or(&turns, event, __ATOMIC_RELAXED);
}

static VALUE watch_threads(VALUE self) {
  rb_internal_thread_event_hook_t* hook =
      rb_internal_thread_add_event_hook(on_turn, RUBY_INTERNAL_THREAD_EVENT_MASK, (void*)rb_thread_current());
  rb_yield(Qnil);
  rb_internal_thread_remove_event_hook(hook);
  return LONG2NUM(turns);
}

static void on_signal(int number) { frame_count = rb_profile_frames(0, 8, last_frames, last_lines); }

static VALUE sample(VALUE self) {
  signal(SIGPROF, on_signal);
  raise(SIGPROF);
  signal(SIGPROF, SIG_DFL);
  return labels();
}

void Init_events(void) {
  VALUE module = rb_define_module("Events");
  rb_define_singleton_method(module, "watch_heap", watch_heap, 1);
  rb_define_singleton_method(module, "watch_threads", watch_threads, 0);
  rb_define_singleton_method(module, "sample", sample, 0);
}
