// File descriptors, and waiting for them.
#include <algorithm>

#include "capi/frame.h"
#include "ruby/fiber/scheduler.h"
#include "ruby/io.h"
#include "runtime/calls/builtin.h"
#include "runtime/threads/scheduler.h"

using namespace shinku;
using namespace shinku::capi;

namespace {

constexpr int first_free_descriptor = STDERR_FILENO + 1;

size_t bytes_for(int count) { return std::max(sizeof(fd_set), (count / NFDBITS + 1) * sizeof(fd_mask)); }
fd_mask& word_of(const rb_fdset_t* set, int descriptor) {
  return reinterpret_cast<fd_mask*>(set->fdset)[descriptor / NFDBITS];
}
fd_mask bit_of(int descriptor) { return static_cast<fd_mask>(1UL << (descriptor % NFDBITS)); }

void make_room(rb_fdset_t* set, int count) {
  if (count <= set->maxfd) return;
  size_t old_bytes = bytes_for(set->maxfd);
  set->fdset = static_cast<fd_set*>(ruby_xrealloc(set->fdset, bytes_for(count)));
  memset(reinterpret_cast<char*>(set->fdset) + old_bytes, 0, bytes_for(count) - old_bytes);
  set->maxfd = count;
}

double seconds_in(const timeval* time) {
  return time ? static_cast<double>(time->tv_sec) + static_cast<double>(time->tv_usec) / 1e6 : -1;
}

int closing_on_exec(int descriptor) {
  if (descriptor >= 0) rb_fd_fix_cloexec(descriptor);
  return descriptor;
}

bool wait_if_blocked(int descriptor, int event) {
  int error = errno;
  if (descriptor < 0) fail(classes.io_error, "closed stream");
  if (error == EINTR) rb_thread_check_ints();
  if (error == EAGAIN) rb_wait_for_single_fd(descriptor, event, nullptr);
  return error == EINTR || error == EAGAIN;
}

}  // namespace

void rb_fd_fix_cloexec(int descriptor) {
  fcntl(descriptor, F_SETFD, descriptor < first_free_descriptor ? 0 : FD_CLOEXEC);
}
int rb_cloexec_open(const char* path, int flags, mode_t permissions) {
  return closing_on_exec(open(path, flags | O_CLOEXEC, permissions));
}
int rb_cloexec_fcntl_dupfd(int descriptor, int minimum) {
  return fcntl(descriptor, F_DUPFD_CLOEXEC, std::max(minimum, first_free_descriptor));
}
int rb_cloexec_dup(int descriptor) { return rb_cloexec_fcntl_dupfd(descriptor, 0); }
int rb_cloexec_dup2(int descriptor, int target) { return closing_on_exec(dup2(descriptor, target)); }
int rb_cloexec_pipe(int descriptors[2]) { return pipe2(descriptors, O_CLOEXEC | O_NONBLOCK); }
int rb_pipe(int descriptors[2]) { return rb_cloexec_pipe(descriptors); }
// Shinku keeps no count of descriptors, and has none of its own.
void rb_update_max_fd(int /*descriptor*/) {}
int rb_reserved_fd_p(int /*descriptor*/) { return false; }

void rb_fd_init(rb_fdset_t* set) { *set = {0, static_cast<fd_set*>(ruby_xcalloc(1, bytes_for(0)))}; }
void rb_fd_term(rb_fdset_t* set) {
  ruby_xfree(set->fdset);
  *set = {};
}
void rb_fd_zero(rb_fdset_t* set) { memset(set->fdset, 0, bytes_for(set->maxfd)); }
void rb_fd_set(int descriptor, rb_fdset_t* set) {
  make_room(set, descriptor + 1);
  word_of(set, descriptor) |= bit_of(descriptor);
}
void rb_fd_clr(int descriptor, rb_fdset_t* set) {
  if (descriptor < set->maxfd) word_of(set, descriptor) &= ~bit_of(descriptor);
}
int rb_fd_isset(int descriptor, const rb_fdset_t* set) {
  return descriptor < set->maxfd && (word_of(set, descriptor) & bit_of(descriptor)) != 0;
}

void rb_fd_copy(rb_fdset_t* target, const fd_set* source, int limit) {
  rb_fd_zero(target);
  make_room(target, limit);
  memcpy(target->fdset, source, (limit + NFDBITS - 1) / NFDBITS * sizeof(fd_mask));
}
void rb_fd_dup(rb_fdset_t* target, const rb_fdset_t* source) { rb_fd_copy(target, source->fdset, source->maxfd); }

int rb_fd_select(int limit, rb_fdset_t* readers, rb_fdset_t* writers, rb_fdset_t* errors, timeval* timeout) {
  auto prepared = [&](rb_fdset_t* set) {
    if (set) make_room(set, limit);
    return set ? set->fdset : nullptr;
  };
  return select(limit, prepared(readers), prepared(writers), prepared(errors), timeout);
}

// Linux leaves the sets alone when it is interrupted, and takes the time that has passed off the timeout.
int rb_thread_fd_select(int limit, rb_fdset_t* readers, rb_fdset_t* writers, rb_fdset_t* errors, timeval* timeout) {
  timeval left = timeout ? *timeout : timeval{};
  return static_cast<int>(ok(run_blocking(
      [&]() -> long { return rb_fd_select(limit, readers, writers, errors, timeout ? &left : nullptr); })));
}

static_assert(RB_WAITFD_IN == POLLIN && RB_WAITFD_PRI == POLLPRI && RB_WAITFD_OUT == POLLOUT);
int rb_wait_for_single_fd(int descriptor, int events, timeval* timeout) {
  if (current_scheduler()) {
    List arguments = {Value::fixnum(descriptor), Value::fixnum(events), rb_fiber_scheduler_make_timeout(timeout)};
    return static_cast<int>(
        run_ruby([&] { return call_ruby_primitive("extension_scheduler_wait"_sym, arguments); }).as_fixnum());
  }
  int ready = ok(wait_for_descriptor(descriptor, events, seconds_in(timeout)));
  if ((ready & POLLNVAL) == 0) return (ready & (POLLERR | POLLHUP)) != 0 ? events : ready;
  errno = EBADF;
  return -1;
}
int rb_thread_wait_fd(int descriptor) { return rb_wait_for_single_fd(descriptor, RB_WAITFD_IN, nullptr); }
int rb_thread_fd_writable(int descriptor) { return rb_wait_for_single_fd(descriptor, RB_WAITFD_OUT, nullptr); }
int rb_io_wait_readable(int descriptor) { return wait_if_blocked(descriptor, RB_WAITFD_IN); }
int rb_io_wait_writable(int descriptor) { return wait_if_blocked(descriptor, RB_WAITFD_OUT); }
