// C++ as it was written before callbacks had types.
#include <ruby.h>

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

static VALUE give(VALUE argument) { return rb_yield(argument); }
static VALUE describe(VALUE prefix, VALUE error) { return rb_sprintf("%" PRIsVALUE ": %" PRIsVALUE, prefix, error); }

static VALUE attempt(VALUE self, VALUE argument) {
  return rb_rescue((VALUE(*)(ANYARGS))give, argument, (VALUE(*)(ANYARGS))describe, argument);
}

extern "C" void define_older(VALUE sample) {
  rb_define_singleton_method(sample, "attempt", RUBY_METHOD_FUNC(attempt), 1);
}
