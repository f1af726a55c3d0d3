// Calling the hooks of a fiber scheduler.

#include "runtime/threads/scheduler.h"
#include "capi/frame.h"
#include "ruby/io.h"
#include "ruby/io/buffer.h"

// It needs the types of capi/api.h first.
#include "ruby/fiber/scheduler.h"

using namespace shinku;
using namespace shinku::capi;

namespace {

VALUE call_hook(VALUE scheduler, Symbol hook, List arguments) {
  return rb_funcallv(scheduler, hook, static_cast<int>(arguments.size()), static_cast<const VALUE*>(arguments.begin()));
}
VALUE call_optional_hook(VALUE scheduler, Symbol hook, List arguments) {
  return rb_obj_respond_to(scheduler, hook, true) ? call_hook(scheduler, hook, arguments) : VALUE(Value::undefined());
}

// The hook has a buffer over the bytes for no longer than the call.
VALUE transfer(VALUE scheduler, Symbol hook, VALUE io, const void* bytes, size_t size, size_t length, int flags,
               const off_t* position = nullptr) {
  VALUE buffer =
      rb_io_buffer_new(const_cast<void*>(bytes), size, static_cast<rb_io_buffer_flags>(flags | RB_IO_BUFFER_LOCKED));
  Value result = guarded([&] {
    if (position)
      return call_optional_hook(scheduler, hook,
                                {io, buffer, rb_int2inum(*position), rb_uint2inum(length), Value::fixnum(0)});
    return call_optional_hook(scheduler, hook, {io, buffer, rb_uint2inum(length), Value::fixnum(0)});
  });
  UnwindReason reason = current.unwinding;
  rb_io_buffer_free_locked(buffer);
  current.unwinding = reason;
  return result;
}

}  // namespace

VALUE rb_fiber_scheduler_get() { return Value::cell_or_nil(current_thread()->scheduler); }
VALUE rb_fiber_scheduler_set(VALUE scheduler) { return call_method(classes.fiber, "set_scheduler", {scheduler}); }
VALUE rb_fiber_scheduler_current() { return Value::cell_or_nil(current_scheduler()); }
VALUE rb_fiber_scheduler_make_timeout(timeval* timeout) {
  return timeout ? rb_float_new(static_cast<double>(timeout->tv_sec) + static_cast<double>(timeout->tv_usec) / 1e6)
                 : VALUE(nil);
}

VALUE rb_fiber_scheduler_block(VALUE scheduler, VALUE blocker, VALUE timeout) {
  return call_hook(scheduler, "block"_sym, {blocker, timeout});
}
VALUE rb_fiber_scheduler_unblock(VALUE scheduler, VALUE blocker, VALUE fiber) {
  return call_hook(scheduler, "unblock"_sym, {blocker, fiber});
}
VALUE rb_fiber_scheduler_kernel_sleep(VALUE scheduler, VALUE timeout) {
  return call_hook(scheduler, "kernel_sleep"_sym, {timeout});
}
VALUE rb_fiber_scheduler_kernel_sleepv(VALUE scheduler, int argc, VALUE* argv) {
  return rb_funcallv(scheduler, "kernel_sleep"_sym, argc, argv);
}
VALUE rb_fiber_scheduler_yield(VALUE scheduler) {
  VALUE result = call_optional_hook(scheduler, "yield"_sym, {});
  return result.is_undefined() ? rb_fiber_scheduler_kernel_sleep(scheduler, Value::fixnum(0)) : result;
}
VALUE rb_fiber_scheduler_fiber(VALUE scheduler, int argc, VALUE* argv, int keywords) {
  return rb_funcall_passing_block_kw(scheduler, "fiber"_sym, argc, argv, keywords);
}
VALUE rb_fiber_scheduler_fiber_interrupt(VALUE scheduler, VALUE fiber, VALUE exception) {
  return call_optional_hook(scheduler, "fiber_interrupt"_sym, {fiber, exception});
}
VALUE rb_fiber_scheduler_process_wait(VALUE scheduler, pid_t process, int flags) {
  return call_optional_hook(scheduler, "process_wait"_sym, {Value::fixnum(process), Value::fixnum(flags)});
}
VALUE rb_fiber_scheduler_address_resolve(VALUE scheduler, VALUE host) {
  return call_optional_hook(scheduler, "address_resolve"_sym, {host});
}

VALUE rb_fiber_scheduler_io_wait(VALUE scheduler, VALUE io, VALUE events, VALUE timeout) {
  return call_hook(scheduler, "io_wait"_sym, {io, events, timeout});
}
VALUE rb_fiber_scheduler_io_wait_readable(VALUE scheduler, VALUE io) {
  return rb_fiber_scheduler_io_wait(scheduler, io, Value::fixnum(RUBY_IO_READABLE), rb_io_timeout(io));
}
VALUE rb_fiber_scheduler_io_wait_writable(VALUE scheduler, VALUE io) {
  return rb_fiber_scheduler_io_wait(scheduler, io, Value::fixnum(RUBY_IO_WRITABLE), rb_io_timeout(io));
}
VALUE rb_fiber_scheduler_io_read(VALUE scheduler, VALUE io, VALUE buffer, size_t length, size_t offset) {
  return call_optional_hook(scheduler, "io_read"_sym, {io, buffer, rb_uint2inum(length), rb_uint2inum(offset)});
}
VALUE rb_fiber_scheduler_io_write(VALUE scheduler, VALUE io, VALUE buffer, size_t length, size_t offset) {
  return call_optional_hook(scheduler, "io_write"_sym, {io, buffer, rb_uint2inum(length), rb_uint2inum(offset)});
}
VALUE rb_fiber_scheduler_io_read_memory(VALUE scheduler, VALUE io, void* bytes, size_t size, size_t length) {
  return transfer(scheduler, "io_read"_sym, io, bytes, size, length, 0);
}
VALUE rb_fiber_scheduler_io_write_memory(VALUE scheduler, VALUE io, const void* bytes, size_t size, size_t length) {
  return transfer(scheduler, "io_write"_sym, io, bytes, size, length, RB_IO_BUFFER_READONLY);
}
VALUE rb_fiber_scheduler_io_pread_memory(VALUE scheduler, VALUE io, off_t position, void* bytes, size_t size,
                                         size_t length) {
  return transfer(scheduler, "io_pread"_sym, io, bytes, size, length, 0, &position);
}
VALUE rb_fiber_scheduler_io_pwrite_memory(VALUE scheduler, VALUE io, off_t position, const void* bytes, size_t size,
                                          size_t length) {
  return transfer(scheduler, "io_pwrite"_sym, io, bytes, size, length, RB_IO_BUFFER_READONLY, &position);
}
VALUE rb_fiber_scheduler_io_close(VALUE scheduler, VALUE io) {
  return call_optional_hook(scheduler, "io_close"_sym, {io});
}
VALUE rb_fiber_scheduler_io_pread(VALUE scheduler, VALUE io, off_t position, VALUE buffer, size_t length,
                                  size_t offset) {
  return call_optional_hook(scheduler, "io_pread"_sym,
                            {io, buffer, rb_int2inum(position), rb_uint2inum(length), rb_uint2inum(offset)});
}
VALUE rb_fiber_scheduler_io_pwrite(VALUE scheduler, VALUE io, off_t position, VALUE buffer, size_t length,
                                   size_t offset) {
  return call_optional_hook(scheduler, "io_pwrite"_sym,
                            {io, buffer, rb_int2inum(position), rb_uint2inum(length), rb_uint2inum(offset)});
}
VALUE rb_fiber_scheduler_io_select(VALUE scheduler, VALUE readers, VALUE writers, VALUE errors, VALUE timeout) {
  return call_optional_hook(scheduler, "io_select"_sym, {readers, writers, errors, timeout});
}

VALUE rb_fiber_scheduler_close(VALUE scheduler) {
  for (Symbol hook : {"scheduler_close"_sym, "close"_sym}) {
    if (VALUE result = call_optional_hook(scheduler, hook, {}); !result.is_undefined()) return result;
  }
  return nil;
}
VALUE rb_fiber_scheduler_current_for_thread(VALUE thread) {
  return thread == rb_thread_current() ? rb_fiber_scheduler_current()
                                       : VALUE(Value::cell_or_nil(checked<Thread>(thread, T_DATA)->scheduler));
}
VALUE rb_fiber_scheduler_io_selectv(VALUE scheduler, int argc, VALUE* argv) {
  return rb_check_funcall(scheduler, "io_select"_sym, argc, argv);
}
