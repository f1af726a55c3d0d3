/* The fiber scheduler. A call of an optional hook gives Qundef if the scheduler lacks it. */
#pragma once
#define RUBY_FIBER_SCHEDULER_H 1

#include "ruby/ruby.h"

SHINKU_API_BEGIN

#define RUBY_FIBER_SCHEDULER_VERSION 3

VALUE rb_fiber_scheduler_get(void);
VALUE rb_fiber_scheduler_set(VALUE scheduler);
VALUE rb_fiber_scheduler_current(void);
VALUE rb_fiber_scheduler_yield(VALUE scheduler);
VALUE rb_fiber_scheduler_kernel_sleepv(VALUE scheduler, int argc, VALUE* argv);
VALUE rb_fiber_scheduler_fiber(VALUE scheduler, int argc, VALUE* argv, int keywords);
VALUE rb_fiber_scheduler_make_timeout(struct timeval* timeout);
VALUE rb_fiber_scheduler_block(VALUE scheduler, VALUE blocker, VALUE timeout);
VALUE rb_fiber_scheduler_unblock(VALUE scheduler, VALUE blocker, VALUE fiber);
VALUE rb_fiber_scheduler_fiber_interrupt(VALUE scheduler, VALUE fiber, VALUE exception);
VALUE rb_fiber_scheduler_kernel_sleep(VALUE scheduler, VALUE timeout);
VALUE rb_fiber_scheduler_process_wait(VALUE scheduler, pid_t process, int flags);
VALUE rb_fiber_scheduler_address_resolve(VALUE scheduler, VALUE host);
VALUE rb_fiber_scheduler_io_wait(VALUE scheduler, VALUE io, VALUE events, VALUE timeout);
VALUE rb_fiber_scheduler_io_wait_readable(VALUE scheduler, VALUE io);
VALUE rb_fiber_scheduler_io_wait_writable(VALUE scheduler, VALUE io);
VALUE rb_fiber_scheduler_io_read(VALUE scheduler, VALUE io, VALUE buffer, size_t length, size_t offset);
VALUE rb_fiber_scheduler_io_write(VALUE scheduler, VALUE io, VALUE buffer, size_t length, size_t offset);
VALUE rb_fiber_scheduler_io_read_memory(VALUE scheduler, VALUE io, void* bytes, size_t size, size_t length);
VALUE rb_fiber_scheduler_io_write_memory(VALUE scheduler, VALUE io, const void* bytes, size_t size, size_t length);
VALUE rb_fiber_scheduler_io_close(VALUE scheduler, VALUE io);
VALUE rb_fiber_scheduler_io_pread(VALUE scheduler, VALUE io, off_t position, VALUE buffer, size_t length,
                                  size_t offset);
VALUE rb_fiber_scheduler_io_pwrite(VALUE scheduler, VALUE io, off_t position, VALUE buffer, size_t length,
                                   size_t offset);
VALUE rb_fiber_scheduler_io_select(VALUE scheduler, VALUE readers, VALUE writers, VALUE errors, VALUE timeout);

/* What blocking_operation_wait is given. It lasts as long as its object, and any native thread may run or cancel it. */
typedef struct rb_fiber_scheduler_blocking_operation rb_fiber_scheduler_blocking_operation_t;
rb_fiber_scheduler_blocking_operation_t* rb_fiber_scheduler_blocking_operation_extract(VALUE object);
int rb_fiber_scheduler_blocking_operation_execute(rb_fiber_scheduler_blocking_operation_t* operation);
int rb_fiber_scheduler_blocking_operation_cancel(rb_fiber_scheduler_blocking_operation_t* operation);

#ifndef SHINKU_IMPLEMENTS_API
/* A hook gives a count of bytes, or minus errno. */
SHINKU_INLINE VALUE rb_fiber_scheduler_io_result(ssize_t count, int error) {
  return RB_LONG2NUM(count == -1 ? -error : count);
}
SHINKU_INLINE ssize_t rb_fiber_scheduler_io_result_apply(VALUE result) {
  if (RB_NUM2LONG(result) >= 0) return RB_NUM2LONG(result);
  errno = -RB_NUM2INT(result);
  return -1;
}
#endif
VALUE rb_fiber_scheduler_close(VALUE scheduler);
VALUE rb_fiber_scheduler_current_for_thread(VALUE thread);
VALUE rb_fiber_scheduler_io_selectv(VALUE scheduler, int argc, VALUE* argv);
VALUE rb_fiber_scheduler_io_pread_memory(VALUE scheduler, VALUE io, off_t position, void* bytes, size_t size,
                                         size_t length);
VALUE rb_fiber_scheduler_io_pwrite_memory(VALUE scheduler, VALUE io, off_t position, const void* bytes, size_t size,
                                          size_t length);

SHINKU_API_END
