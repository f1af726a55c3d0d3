// A little of each part of the API, for extensions_test.rb. It builds on CRuby too.
#include <ruby.h>
#include <ruby/encoding.h>
#include <ruby/internal/encoding/string.h>
#include <ruby/internal/symbol.h>
#include <ruby/thread.h>

#include "extconf.h"

#if !defined(HAVE_RB_ARY_PUSH) || defined(HAVE_RB_NO_SUCH_FUNCTION) || defined(HAVE_NO_SUCH_HEADER_H) || \
    !defined(HAVE_STRUCT_TIMEVAL_TV_USEC) || SIZEOF_INT != 4
#error "mkmf gave a wrong answer"
#endif

// It has no write barrier.
struct box {
  VALUE content;
};
static long freed_boxes;

static void mark_box(void* box) { rb_gc_mark(((struct box*)box)->content); }
static void free_box(void* box) {
  freed_boxes++;
  xfree(box);
}
static const rb_data_type_t box_type = {"box", {mark_box, free_box}, .flags = RUBY_TYPED_FROZEN_SHAREABLE};

static VALUE allocate_box(VALUE klass) {
  struct box* box;
  return TypedData_Make_Struct(klass, struct box, &box_type, box);
}
static struct box* box_of(VALUE object) { return rb_check_typeddata(object, &box_type); }
static VALUE put(VALUE self, VALUE content) { return box_of(self)->content = content; }
static VALUE get(VALUE self) { return box_of(self)->content; }
static VALUE open_box(VALUE self, VALUE box) { return get(box); }
static VALUE count_freed(VALUE self) { return LONG2NUM(freed_boxes); }

static VALUE scan(int argc, VALUE* argv, VALUE self) {
  VALUE first, second, rest, last, keywords, block;
  rb_scan_args(argc, argv, "11*1:&", &first, &second, &rest, &last, &keywords, &block);
  return rb_ary_new_from_args(6, first, second, rest, last, keywords, block);
}

static VALUE add(VALUE self, VALUE left, VALUE right) { return rb_funcall(left, '+', 1, right); }
static VALUE widen(VALUE self, VALUE number) { return ULL2NUM(NUM2ULL(number)); }
static VALUE describe(VALUE self, VALUE object) {
  return rb_sprintf("%-3d|%5.1f|%" PRIsVALUE "|%+" PRIsVALUE, 7, 2.25, object, object);
}

static VALUE print_number(VALUE self, VALUE size, VALUE format, VALUE width, VALUE number) {
  char text[64] = "";
  int length = ruby_snprintf(text, NUM2INT(size), StringValueCStr(format), NUM2INT(width), NUM2LONG(number));
  return rb_assoc_new(INT2FIX(length), rb_str_new_cstr(text));
}

static VALUE append_cleanup(VALUE log) { return rb_ary_push(log, ID2SYM(rb_intern("cleanup"))); }
static VALUE with_cleanup(VALUE self, VALUE log) { return rb_ensure(rb_yield, Qnil, append_cleanup, log); }
static VALUE intercept(VALUE self, VALUE log) {
  int state;
  VALUE result = rb_protect(rb_yield, Qnil, &state);
  rb_funcall(log, rb_intern("<<"), 1, state ? Qtrue : Qfalse);
  if (state) rb_jump_tag(state);
  return result;
}

static VALUE stop_above(RB_BLOCK_CALL_FUNC_ARGLIST(element, limit)) {
  if (NUM2LONG(element) > NUM2LONG(limit)) rb_iter_break_value(element);
  return Qnil;
}
static VALUE first_above(VALUE self, VALUE collection, VALUE limit) {
  return rb_block_call(collection, rb_intern("each"), 0, NULL, stop_above, limit);
}

static VALUE count_up(VALUE self, VALUE limit) {
  RETURN_ENUMERATOR(self, 1, &limit);
  for (long number = 0; number < NUM2LONG(limit); number++) rb_yield(LONG2NUM(number));
  return self;
}

static VALUE letters(VALUE self, VALUE count) {
  VALUE text = rb_str_buf_new(NUM2LONG(count));
  for (long index = 0; index < NUM2LONG(count); index++) RSTRING_PTR(text)[index] = (char)('a' + index % 26);
  rb_str_set_len(text, NUM2LONG(count));
  return rb_enc_associate(text, rb_utf8_encoding());
}
static VALUE c_length(VALUE self, VALUE text) { return SIZET2NUM(strlen(StringValuePtr(text))); }
static VALUE stays_put(VALUE self, VALUE text) {
  const char* before = RSTRING_PTR(text);
  rb_yield(text);
  return before == RSTRING_PTR(text) ? Qtrue : Qfalse;
}

static VALUE fill(VALUE self, VALUE array) {
  rb_ary_modify(array);
  VALUE* elements = RARRAY_PTR(array);
  for (long index = 0; index < RARRAY_LEN(array); index++) elements[index] = rb_yield(LONG2NUM(index));
  return array;
}

static VALUE bump(VALUE self) {
  static volatile long counter;
  long seen = counter;
  for (volatile int spin = 0; spin < 50; spin++) continue;
  return LONG2NUM(counter = seen + 1);
}

static void* wait_for_flag(void* flag) {
  while (!*(volatile int*)flag) usleep(1000);
  return NULL;
}
static void raise_flag(void* flag) { *(volatile int*)flag = 1; }
static VALUE wait_until_interrupted(VALUE self) {
  int flag = 0;
  rb_thread_call_without_gvl(wait_for_flag, &flag, raise_flag, &flag);
  return Qnil;
}

static void* yield_inside(void* argument) { return (void*)rb_yield((VALUE)argument); }
static void* call_back(void* argument) { return rb_thread_call_with_gvl(yield_inside, argument); }
static VALUE yield_from_region(VALUE self, VALUE argument) {
  return (VALUE)rb_thread_call_without_gvl(call_back, (void*)argument, NULL, NULL);
}

void define_tools(VALUE sample);
void define_limits(VALUE sample);

void Init_sample(void) {
  VALUE sample = rb_define_module("Sample");
  VALUE box = rb_define_class_under(sample, "Box", rb_cObject);
  rb_define_alloc_func(box, allocate_box);
  rb_define_method(box, "put", put, 1);
  rb_define_method(box, "get", get, 0);
  rb_define_const(sample, "EVALUATED", rb_eval_string("six = 6; six * 7"));
  define_tools(sample);
  define_limits(sample);
#define DEFINE(name, arity) rb_define_singleton_method(sample, #name, name, arity)
  DEFINE(open_box, 1);
  DEFINE(count_freed, 0);
  DEFINE(scan, -1);
  DEFINE(add, 2);
  DEFINE(widen, 1);
  DEFINE(describe, 1);
  DEFINE(print_number, 4);
  DEFINE(with_cleanup, 1);
  DEFINE(intercept, 1);
  DEFINE(first_above, 2);
  DEFINE(count_up, 1);
  DEFINE(letters, 1);
  DEFINE(c_length, 1);
  DEFINE(stays_put, 1);
  DEFINE(fill, 1);
  DEFINE(bump, 0);
  DEFINE(wait_until_interrupted, 0);
  DEFINE(yield_from_region, 1);
}
