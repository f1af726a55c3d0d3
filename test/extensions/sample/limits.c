/* Recursion without end, and a structure that says when it is freed. */
#include <ruby.h>
#include <stdio.h>

static VALUE descend(VALUE self, VALUE manner);

static VALUE descend_further(VALUE manner) { return descend(Qnil, manner); }
static VALUE do_nothing(VALUE unused) { return unused; }

static VALUE descend(VALUE self, VALUE manner) {
  volatile char room[200];
  ID name = rb_sym2id(manner);
  room[0] = 0;
  if (name == rb_intern("allocating")) rb_ary_push(rb_ary_new(), rb_str_new(NULL, 3000));
  if (name == rb_intern("mallocing")) xfree(xmalloc(5000));
  if (name == rb_intern("calling")) rb_funcall(manner, rb_intern("to_s"), 0);
  if (name == rb_intern("ensuring")) rb_ensure(descend_further, manner, do_nothing, Qnil);
  if (name != rb_intern("never")) descend(self, manner);
  return INT2FIX(room[0]);
}

static void say_farewell(void* text) {
  puts(text);
  fflush(stdout);
  xfree(text);
}

static const rb_data_type_t deferred_type = {"deferred", {.dfree = say_farewell}};
static const rb_data_type_t immediate_type = {
    "immediate", {.dfree = say_farewell}, .flags = RUBY_TYPED_FREE_IMMEDIATELY};

static VALUE farewell(VALUE self, VALUE text, VALUE is_immediate) {
  char* copy = xmalloc(RSTRING_LEN(text) + 1);
  memcpy(copy, StringValueCStr(text), RSTRING_LEN(text) + 1);
  return TypedData_Wrap_Struct(rb_const_get(self, rb_intern("Box")),
                               RTEST(is_immediate) ? &immediate_type : &deferred_type, copy);
}

void define_limits(VALUE sample) {
  rb_define_singleton_method(sample, "descend", descend, 1);
  rb_define_singleton_method(sample, "farewell", farewell, 2);
}
