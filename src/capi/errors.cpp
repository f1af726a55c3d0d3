// Raising and warning.
#include "capi/frame.h"
#include "ruby/encoding.h"
#include "runtime/errors/warnings.h"
#include "runtime/objects/coerce.h"
#include "runtime/values/string.h"

using namespace shinku;
using namespace shinku::capi;

namespace {

void warn_in(WarningLevel level, VALUE message) { ok(warn(level, {message})); }

WarningLevel level_of(rb_warning_category_t category) {
  switch (category) {
    case RB_WARN_CATEGORY_DEPRECATED: return WarningLevel::deprecated;
    case RB_WARN_CATEGORY_EXPERIMENTAL: return WarningLevel::experimental;
    case RB_WARN_CATEGORY_PERFORMANCE: return WarningLevel::performance;
    default: return WarningLevel::always;
  }
}

[[noreturn]] void raise_with_detail(Module* error_class, VALUE message, Symbol name, Value detail) {
  VALUE exception = new_exception(error_class, message);
  set_ivar(exception.as_cell(), name, detail);
  rb_exc_raise(exception);
}

}  // namespace

VALUE rb_exc_new_str(VALUE klass, VALUE message) { return new_exception(as_module(klass), rb_str_to_str(message)); }
VALUE rb_exc_new(VALUE klass, const char* message, long length) {
  return rb_exc_new_str(klass, rb_str_new(message, length));
}
VALUE rb_exc_new_cstr(VALUE klass, const char* message) { return rb_exc_new_str(klass, text(message)); }
VALUE rb_make_exception(int argc, const VALUE* argv) {
  return argc == 0 ? nil : make_exception(make_arguments(values_of(argc, argv)));
}

VALUE rb_syserr_new_str(int number, VALUE detail) {
  return call_method(classes.system_call_error, "new", {detail, Value::fixnum(number)});
}
VALUE rb_syserr_new(int number, const char* detail) { return rb_syserr_new_str(number, detail ? text(detail) : nil); }

void rb_exc_raise(VALUE exception) {
  if (exception.is<String>()) fail(classes.type_error, "exception class/object expected");
  exception = rb_make_exception(1, &exception);
  bool has_own_cause =
      !rb_errinfo().is_nil() && rb_errinfo() != exception && get_ivar(exception, "cause"_sym).is_undefined();
  propagate(raise_exception(exception, has_own_cause ? Value(rb_errinfo()) : Value::undefined()));
}
void rb_raise(VALUE klass, const char* format, ...) { rb_exc_raise(rb_exc_new_str(klass, FORMATTED(format))); }
void rb_fatal(const char* format, ...) { rb_exc_raise(rb_exc_new_str(classes.fatal, FORMATTED(format))); }
void rb_loaderror(const char* format, ...) { rb_exc_raise(rb_exc_new_str(classes.load_error, FORMATTED(format))); }
void rb_loaderror_with_path(VALUE path, const char* format, ...) {
  raise_with_detail(classes.load_error, FORMATTED(format), "path"_sym, path);
}
void rb_exc_fatal(VALUE exception) { rb_exc_raise(exception); }
void rb_name_error_str(VALUE name, const char* format, ...) {
  raise_with_detail(classes.name_error, FORMATTED(format), "name"_sym, name);
}
void rb_name_error(ID name, const char* format, ...) {
  raise_with_detail(classes.name_error, FORMATTED(format), "name"_sym, Symbol(name));
}
void rb_frozen_error_raise(VALUE receiver, const char* format, ...) {
  raise_with_detail(classes.frozen_error, FORMATTED(format), "receiver"_sym, receiver);
}

void rb_enc_raise(rb_encoding* encoding, VALUE klass, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  VALUE message = rb_enc_vsprintf(encoding, format, arguments);
  va_end(arguments);
  rb_exc_raise(rb_exc_new_str(klass, message));
}

// The heap may be in any state, so this stays off it.
void rb_bug(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("shinku: [BUG] ", stderr);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
  abort();
}
void rb_bug_errno(const char* message, int number) { rb_bug("%s: %s", message, strerror(number)); }
void rb_assert_failure(const char* file, int line, const char* function, const char* condition) {
  rb_bug("%s:%d: %s: assertion failed: %s", file, line, function, condition);
}

int rb_errno() { return errno; }
void rb_errno_set(int number) { errno = number; }
int* rb_errno_ptr() { return &errno; }

void rb_syserr_fail(int number, const char* detail) { rb_exc_raise(rb_syserr_new(number, detail)); }
void rb_syserr_fail_str(int number, VALUE detail) { rb_exc_raise(rb_syserr_new_str(number, detail)); }
void rb_sys_fail(const char* detail) { rb_syserr_fail(errno, detail); }
void rb_sys_fail_str(VALUE detail) { rb_syserr_fail_str(errno, detail); }
void rb_mod_syserr_fail_str(VALUE module, int number, VALUE detail) {
  VALUE exception = rb_syserr_new_str(number, detail);
  rb_extend_object(exception, module);
  rb_exc_raise(exception);
}
void rb_mod_syserr_fail(VALUE module, int number, const char* detail) {
  rb_mod_syserr_fail_str(module, number, detail ? text(detail) : nil);
}
void rb_mod_sys_fail_str(VALUE module, VALUE detail) { rb_mod_syserr_fail_str(module, errno, detail); }
void rb_readwrite_syserr_fail(rb_io_wait_readwrite waiting, int number, const char* detail) {
  bool reads = waiting == RB_IO_WAIT_READABLE;
  if (number != EAGAIN && number != EINPROGRESS)
    rb_mod_syserr_fail(reads ? rb_mWaitReadable : rb_mWaitWritable, number, detail);
  String* name = format_message({number == EAGAIN ? "EAGAIN" : "EINPROGRESS", reads ? "WaitReadable" : "WaitWritable"});
  rb_exc_raise(call_method(rb_const_get(classes.io, rb_intern_str(name)), "new", {detail ? text(detail) : nil}));
}
void rb_readwrite_sys_fail(rb_io_wait_readwrite waiting, const char* detail) {
  rb_readwrite_syserr_fail(waiting, errno, detail);
}
void rb_mod_sys_fail(VALUE module, const char* detail) { rb_mod_syserr_fail(module, errno, detail); }

void rb_error_arity(int given, int minimum, int maximum) { propagate(raise_arity(given, minimum, maximum)); }
void rb_error_frozen(const char* what) { fail(classes.frozen_error, "can't modify frozen ", what); }
void rb_error_frozen_object(VALUE object) { propagate(raise_frozen(object)); }
void rb_invalid_str(const char* digits, const char* type_name) {
  fail(classes.argument_error, "invalid string for ", type_name, ": ", rb_inspect(text(digits)));
}
void rb_interrupt() { rb_exc_raise(rb_exc_new(classes.interrupt, "", 0)); }
void rb_memerror() { propagate(raise_no_memory()); }
void rb_num_zerodiv() { fail(classes.zero_division_error, "divided by 0"); }
void rb_eof_error() { fail(classes.eof_error, "end of file reached"); }
void rb_notimplement() {
  Symbol name = rb_frame_this_func();
  fail(classes.not_implemented_error, name ? text_of(name) : "", "() function is unimplemented on this machine");
}
void rb_exit(int status) {
  rb_exc_raise(call_method(classes.system_exit, "new", {Value::fixnum(status), text("exit")}));
}

void rb_warn(const char* format, ...) { warn_in(WarningLevel::always, FORMATTED(format)); }
void rb_warning(const char* format, ...) {
  if (is_warning_enabled(WarningLevel::verbose)) warn_in(WarningLevel::verbose, FORMATTED(format));
}
void rb_category_warn(rb_warning_category_t category, const char* format, ...) {
  warn_in(level_of(category), FORMATTED(format));
}
void rb_category_warning(rb_warning_category_t category, const char* format, ...) {
  if (is_warning_enabled(WarningLevel::verbose)) warn_in(level_of(category), FORMATTED(format));
}
void rb_sys_warning(const char* format, ...) {
  const char* reason = strerror(errno);
  if (is_warning_enabled(WarningLevel::verbose))
    warn_in(WarningLevel::verbose, format_message({FORMATTED(format), ": ", reason}));
}
void rb_compile_warn(const char* file, int line, const char* format, ...) {
  ok(warn_at(WarningLevel::always, file ? new_string(file) : nullptr, line, {FORMATTED(format)}));
}
void rb_compile_warning(const char* file, int line, const char* format, ...) {
  ok(warn_at(WarningLevel::verbose, file ? new_string(file) : nullptr, line, {FORMATTED(format)}));
}
void rb_write_error2(const char* bytes, long length) { rb_io_write(rb_gv_get("$stderr"), rb_str_new(bytes, length)); }
void rb_write_error(const char* message) { rb_write_error2(message, static_cast<long>(strlen(message))); }

void rb_assert_failure_detail(const char* file, int line, const char* function, const char* condition,
                              const char* format, ...) {
  if (!format || !*format) rb_assert_failure(file, line, function, condition);
  rb_assert_failure(file, line, function, format_message({condition, ": ", FORMATTED(format)})->c_string());
}
void rb_category_compile_warn(rb_warning_category_t category, const char* file, int line, const char* format, ...) {
  if (category != RB_WARN_CATEGORY_DEPRECATED || is_warning_enabled(WarningLevel::deprecated))
    rb_compile_warn(file, line, "%s", as_string(FORMATTED(format))->c_string());
}
void rb_debug_rstring_null_ptr(const char* function) { fprintf(stderr, "%s is returning NULL\n", function); }
