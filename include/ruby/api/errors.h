/* Raising, rescuing and warning. */
#pragma once

#include "ruby/api/types.h"

SHINKU_API_BEGIN

VALUE rb_exc_new(VALUE klass, const char* message, long length);
VALUE rb_exc_new_cstr(VALUE klass, const char* message);
VALUE rb_exc_new_str(VALUE klass, VALUE message);
VALUE rb_make_exception(int argc, const VALUE* argv);
VALUE rb_syserr_new(int number, const char* detail);
VALUE rb_syserr_new_str(int number, VALUE detail);

SHINKU_NORETURN void rb_exc_raise(VALUE exception);
SHINKU_NORETURN void rb_exc_fatal(VALUE exception);
SHINKU_NORETURN SHINKU_FORMAT(2, 3) void rb_raise(VALUE klass, const char* format, ...);
SHINKU_NORETURN SHINKU_FORMAT(1, 2) void rb_fatal(const char* format, ...);
SHINKU_NORETURN SHINKU_FORMAT(1, 2) void rb_bug(const char* format, ...);
SHINKU_NORETURN SHINKU_FORMAT(1, 2) void rb_loaderror(const char* format, ...);
SHINKU_NORETURN SHINKU_FORMAT(2, 3) void rb_loaderror_with_path(VALUE path, const char* format, ...);
SHINKU_NORETURN SHINKU_FORMAT(2, 3) void rb_name_error_str(VALUE name, const char* format, ...);
SHINKU_NORETURN SHINKU_FORMAT(2, 3) void rb_name_error(ID name, const char* format, ...);
SHINKU_NORETURN SHINKU_FORMAT(2, 3) void rb_frozen_error_raise(VALUE receiver, const char* format, ...);
SHINKU_NORETURN void rb_bug_errno(const char* message, int number);
SHINKU_NORETURN void rb_assert_failure(const char* file, int line, const char* function, const char* condition);
SHINKU_NORETURN void rb_sys_fail(const char* detail);
SHINKU_NORETURN void rb_sys_fail_str(VALUE detail);
SHINKU_NORETURN void rb_syserr_fail(int number, const char* detail);
SHINKU_NORETURN void rb_syserr_fail_str(int number, VALUE detail);
SHINKU_NORETURN void rb_mod_sys_fail(VALUE module, const char* detail);
SHINKU_NORETURN void rb_mod_syserr_fail(VALUE module, int number, const char* detail);
SHINKU_NORETURN void rb_mod_sys_fail_str(VALUE module, VALUE detail);
SHINKU_NORETURN void rb_mod_syserr_fail_str(VALUE module, int number, VALUE detail);
enum rb_io_wait_readwrite { RB_IO_WAIT_READABLE, RB_IO_WAIT_WRITABLE };
SHINKU_NORETURN void rb_readwrite_sys_fail(enum rb_io_wait_readwrite waiting, const char* detail);
SHINKU_NORETURN void rb_readwrite_syserr_fail(enum rb_io_wait_readwrite waiting, int number, const char* detail);
SHINKU_NORETURN void rb_invalid_str(const char* text, const char* type_name);
SHINKU_NORETURN void rb_interrupt(void);
SHINKU_NORETURN void rb_error_arity(int given, int minimum, int maximum);
SHINKU_NORETURN void rb_error_frozen(const char* what);
SHINKU_NORETURN void rb_error_frozen_object(VALUE object);
SHINKU_NORETURN void rb_notimplement(void);
SHINKU_NORETURN void rb_memerror(void);
SHINKU_NORETURN void rb_num_zerodiv(void);
SHINKU_NORETURN void rb_eof_error(void);
SHINKU_NORETURN void rb_exit(int status);

int rb_errno(void);
void rb_errno_set(int number);
int* rb_errno_ptr(void);

VALUE rb_errinfo(void);
void rb_set_errinfo(VALUE exception);
VALUE rb_protect(VALUE (*body)(VALUE), VALUE argument, int* state);
SHINKU_NORETURN void rb_jump_tag(int state);
VALUE rb_ensure(VALUE (*body)(VALUE), VALUE argument, VALUE (*cleanup)(VALUE), VALUE cleanup_argument);
VALUE rb_rescue(VALUE (*body)(VALUE), VALUE argument, VALUE (*handler)(VALUE, VALUE), VALUE handler_argument);
/* The list of classes ends with zero. */
VALUE rb_rescue2(VALUE (*body)(VALUE), VALUE argument, VALUE (*handler)(VALUE, VALUE), VALUE handler_argument, ...);
VALUE rb_vrescue2(VALUE (*body)(VALUE), VALUE argument, VALUE (*handler)(VALUE, VALUE), VALUE handler_argument,
                  va_list error_classes);

typedef enum {
  RB_WARN_CATEGORY_NONE,
  RB_WARN_CATEGORY_DEPRECATED,
  RB_WARN_CATEGORY_EXPERIMENTAL,
  RB_WARN_CATEGORY_PERFORMANCE
} rb_warning_category_t;
SHINKU_FORMAT(1, 2) void rb_warn(const char* format, ...);
SHINKU_FORMAT(1, 2) void rb_warning(const char* format, ...);
SHINKU_FORMAT(2, 3) void rb_category_warn(rb_warning_category_t category, const char* format, ...);
SHINKU_FORMAT(2, 3) void rb_category_warning(rb_warning_category_t category, const char* format, ...);
SHINKU_FORMAT(1, 2) void rb_sys_warning(const char* format, ...);
SHINKU_FORMAT(3, 4) void rb_compile_warn(const char* file, int line, const char* format, ...);
SHINKU_FORMAT(3, 4) void rb_compile_warning(const char* file, int line, const char* format, ...);
void rb_write_error(const char* text);
void rb_write_error2(const char* bytes, long length);
SHINKU_NORETURN SHINKU_FORMAT(5, 6) void rb_assert_failure_detail(const char* file, int line, const char* function,
                                                                  const char* condition, const char* format, ...);
SHINKU_FORMAT(4, 5)
void rb_category_compile_warn(rb_warning_category_t category, const char* file, int line, const char* format, ...);
void rb_debug_rstring_null_ptr(const char* function);

SHINKU_API_END
