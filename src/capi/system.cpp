// Times, random numbers and processes.
#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include "capi/api.h"
#include "ruby/util.h"
#include "runtime/threads/thread.h"
#include "runtime/values/array.h"

using namespace shinku;
using namespace shinku::capi;

static timespec to_timespec(VALUE time, bool is_interval) {
  Array* parts = primitive("extension_time_parts", {time, boolean(is_interval)}).as<Array>();
  return {rb_num2long(parts->at(0)), parts->at(1).as_fixnum()};
}
static timeval to_timeval(timespec time) { return {time.tv_sec, time.tv_nsec / 1000}; }

static VALUE make_time(VALUE seconds, long fraction, long unit_nanoseconds, Value zone) {
  return primitive("extension_time", {seconds, rb_int2inum(fraction), Value::fixnum(unit_nanoseconds), zone});
}

VALUE rb_time_new(time_t seconds, long microseconds) {
  return make_time(rb_int2inum(seconds), microseconds, 1000, nil);
}
VALUE rb_time_nano_new(time_t seconds, long nanoseconds) {
  return make_time(rb_int2inum(seconds), nanoseconds, 1, nil);
}
VALUE rb_time_num_new(VALUE seconds, VALUE offset) { return make_time(seconds, 0, 1, offset); }
VALUE rb_time_timespec_new(const timespec* time, int offset) {
  Value zone = offset == INT_MAX ? nil : offset == INT_MAX - 1 ? text("UTC") : Value::fixnum(offset);
  return make_time(rb_int2inum(time->tv_sec), time->tv_nsec, 1, zone);
}

timespec rb_time_timespec(VALUE time) { return to_timespec(time, false); }
timespec rb_time_timespec_interval(VALUE seconds) { return to_timespec(seconds, true); }
timeval rb_time_timeval(VALUE time) { return to_timeval(rb_time_timespec(time)); }
timeval rb_time_interval(VALUE seconds) { return to_timeval(rb_time_timespec_interval(seconds)); }
VALUE rb_time_utc_offset(VALUE time) { return call_core(classes.time, "utc_offset", time); }
void rb_timespec_now(timespec* time) { clock_gettime(CLOCK_REALTIME, time); }

VALUE rb_last_status_get() { return rb_gv_get("$?"); }
void rb_last_status_set(int status, pid_t process) {
  primitive("record_status", {Value::fixnum(process), Value::fixnum(status)});
}
VALUE rb_process_status_wait(pid_t process, int flags) {
  return rb_funcall(rb_const_get(classes.process, "Status"_sym), "wait"_sym, 2, Value::fixnum(process),
                    Value::fixnum(flags));
}
pid_t rb_waitpid(pid_t process, int* status, int flags) {
  VALUE outcome = rb_process_status_wait(process, flags);
  auto child = static_cast<pid_t>(outcome.is_nil() ? 0 : rb_num2int(call_method(outcome, "pid")));
  if (child < 0) errno = ECHILD;
  if (child <= 0) return child;
  primitive("set_last_status", {outcome});
  if (status) *status = static_cast<int>(rb_num2int(call_method(outcome, "to_i")));
  return child;
}
pid_t rb_spawn(int argc, const VALUE* argv) {
  auto result = static_cast<int>(primitive("extension_spawn", {rb_ary_new_from_values(argc, argv)}).as_fixnum());
  if (result < 0) errno = -result;
  return std::max(result, -1);
}
// CRuby writes a message only for failures of the child's options.
pid_t rb_spawn_err(int argc, const VALUE* argv, char* /*message*/, size_t /*size*/) { return rb_spawn(argc, argv); }
int rb_proc_exec(const char* command) { return execl("/bin/sh", "sh", "-c", command, nullptr); }
void rb_close_before_exec(int lowest, int highest, VALUE spared) {
  for (int descriptor = lowest, limit = std::max(highest + 1, getdtablesize()); descriptor < limit; descriptor++) {
    if (spared.is_nil() || !rb_hash_lookup(spared, Value::fixnum(descriptor)).is_truthy())
      fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  }
}
void rb_thread_atfork() { become_only_thread(); }
void rb_thread_atfork_before_exec() { become_only_thread(); }
VALUE rb_detach_process(pid_t process) { return call_method(classes.process, "detach", {Value::fixnum(process)}); }
VALUE rb_proc_times(VALUE /*self*/) { return call_method(classes.process, "times"); }
VALUE rb_f_kill(int argc, const VALUE* argv) { return call_method(classes.process, "kill", values_of(argc, argv)); }
VALUE rb_f_exit(int argc, const VALUE* argv) { return call_method(classes.process, "exit", values_of(argc, argv)); }
VALUE rb_f_abort(int argc, const VALUE* argv) { return call_method(classes.process, "abort", values_of(argc, argv)); }
VALUE rb_f_exec(int argc, const VALUE* argv) { return call_method(classes.process, "exec", values_of(argc, argv)); }
void rb_syswait(pid_t process) { rb_waitpid(process, nullptr, 0); }
VALUE rb_env_clear() { return call_method(rb_const_get(classes.object, "ENV"_sym), "clear"); }
const char* ruby_signal_name(int number) {
  VALUE name = call_method(rb_path2class("Signal"), "signame", {Value::fixnum(number)});
  return name.is_nil() ? nullptr : rb_id2name(rb_intern_str(name));
}

char* ruby_getcwd() { return ruby_strdup(as_string(rb_dir_getwd())->data); }
void ruby_setenv(const char* name, const char* value) {
  call_method(rb_const_get(classes.object, "ENV"_sym), "store", {text(name), value ? text(value) : nil});
}
void ruby_unsetenv(const char* name) { ruby_setenv(name, nullptr); }

double rb_random_real(VALUE generator) { return rb_num2dbl(call_method(generator, "rand")); }
VALUE rb_random_bytes(VALUE generator, long count) { return call_method(generator, "bytes", {rb_int2inum(count)}); }
unsigned long rb_random_ulong_limited(VALUE generator, unsigned long most) {
  return rb_num2ulong(call_method(generator, "rand", {rb_big_plus(rb_uint2inum(most), Value::fixnum(1))}));
}
unsigned int rb_random_int32(VALUE generator) { return rb_random_ulong_limited(generator, UINT32_MAX); }
double rb_genrand_real() { return rb_random_real(rb_cRandom); }
unsigned int rb_genrand_int32() { return rb_random_int32(rb_cRandom); }
unsigned long rb_genrand_ulong_limited(unsigned long most) { return rb_random_ulong_limited(rb_cRandom, most); }

void ruby_default_signal(int number) {
  signal(number, SIG_DFL);
  ::raise(number);
}
void rb_reset_random_seed() { call_method(rb_cRandom, "srand"); }
