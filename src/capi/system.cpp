// Times, random numbers and processes.
#include "capi/api.h"
#include "runtime/array.h"

using namespace shinku;
using namespace shinku::capi;

static timespec to_timespec(VALUE time, bool is_interval) {
  Array* parts = primitive("extension_time_parts", {time, boolean(is_interval)}).as<Array>();
  return {rb_num2long(parts->at(0)), parts->at(1).as_fixnum()};
}
static timeval to_timeval(timespec time) { return {time.tv_sec, time.tv_nsec / 1000}; }

VALUE rb_time_new(time_t seconds, long microseconds) { return call_method(classes.time, "at", {rb_int2inum(seconds), rb_int2inum(microseconds)}); }
VALUE rb_time_nano_new(time_t seconds, long nanoseconds) {
  return call_method(classes.time, "at", {rb_int2inum(seconds), rb_int2inum(nanoseconds), "nsec"_sym});
}
VALUE rb_time_num_new(VALUE seconds, VALUE offset) {
  VALUE time = call_method(classes.time, "at", {seconds});
  return offset.is_nil() ? time : call_method(time, "localtime", {offset});
}
VALUE rb_time_timespec_new(const timespec* time, int offset) {
  VALUE local = rb_time_nano_new(time->tv_sec, time->tv_nsec);
  if (offset == INT_MAX) return local;
  return offset == INT_MAX - 1 ? call_method(local, "utc") : call_method(local, "localtime", {Value::fixnum(offset)});
}

timespec rb_time_timespec(VALUE time) { return to_timespec(time, false); }
timespec rb_time_timespec_interval(VALUE seconds) { return to_timespec(seconds, true); }
timeval rb_time_timeval(VALUE time) { return to_timeval(rb_time_timespec(time)); }
timeval rb_time_interval(VALUE seconds) { return to_timeval(rb_time_timespec_interval(seconds)); }
VALUE rb_time_utc_offset(VALUE time) { return call_core(classes.time, "utc_offset", time); }
void rb_timespec_now(timespec* time) { clock_gettime(CLOCK_REALTIME, time); }

VALUE rb_last_status_get() { return rb_gv_get("$?"); }
double rb_random_real(VALUE generator) { return rb_num2dbl(call_method(generator, "rand")); }
VALUE rb_random_bytes(VALUE generator, long count) { return call_method(generator, "bytes", {rb_int2inum(count)}); }
double rb_genrand_real() { return rb_random_real(rb_cRandom); }
unsigned int rb_genrand_int32() { return rb_num2uint(call_method(rb_cRandom, "rand", {Value::fixnum(1L << 32)})); }
