#include "core/io/stream.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <csignal>
#include <cstring>
#include <utility>
#include <vector>

#include "core/encoding/encoding.h"
#include "heap/outside.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/threads/scheduler.h"
#include "runtime/values/array.h"
#include "runtime/values/integer.h"

namespace shinku {

// Weak: every stream that has an output buffer.
static std::vector<Stream*>& buffering_streams() {
  static auto* streams = new std::vector<Stream*>;
  return *streams;
}

static void forget(Stream* stream) {
  if (!stream->output.bytes().data()) return;
  auto& streams = buffering_streams();
  auto found = std::find(streams.rbegin(), streams.rend(), stream);
  if (found != streams.rend()) streams.erase(std::next(found).base());
}

static void release_buffers(Stream* stream) {
  RuntimeLock lock;
  forget(stream);
  stream->input.release();
  stream->output.release();
  stream->decoded.release();
  stream->decoder.reset();
}

static std::string last_output_of(Transcoder& encoder) {
  std::string_view nothing;
  std::string output;
  encoder.convert(nothing, output);
  return output;
}

ByteQueue::~ByteQueue() { free(data_); }

void ByteQueue::release() {
  free(std::exchange(data_, nullptr));
  start_ = end_ = capacity_ = 0;
}

char* ByteQueue::reserve(size_t count) {
  if (capacity_ - end_ >= count) return data_ + end_;
  if (size() > 0) memmove(data_, data_ + start_, size());
  end_ -= std::exchange(start_, 0);
  if (capacity_ - end_ < count) {
    capacity_ = std::max({end_ + count, capacity_ * 2, Stream::buffer_bytes});
    data_ = static_cast<char*>(heap::reallocate(data_, capacity_));
  }
  return data_ + end_;
}

void ByteQueue::append(std::string_view bytes) {
  std::copy(bytes.begin(), bytes.end(), reserve(bytes.size()));
  commit(bytes.size());
}

void ByteQueue::prepend(std::string_view bytes) {
  if (bytes.size() > start_) {
    // Leaving as much room again in front makes a run of these take linear time.
    size_t shift = bytes.size() + size();
    reserve(shift);
    memmove(data_ + start_ + shift, data_ + start_, size());
    start_ += shift;
    end_ += shift;
  }
  start_ -= bytes.size();
  std::copy(bytes.begin(), bytes.end(), data_ + start_);
}

Stream::~Stream() {
  forget(this);
  if (descriptor < 0) return;
  if (encoder) output.append(last_output_of(*encoder));
  if (output.size() > 0) (void)!::write(descriptor, output.bytes().data(), output.size());
  if (!is(borrowed) && descriptor > STDERR_FILENO) ::close(descriptor);
}

void Stream::trace(Tracer& tracer) {
  tracer.visit_interior(description);
  tracer.visit(writer);
  tracer.visit(waiters);
  tracer.visit(closers);
  tracer.visit(writing_fiber);
  tracer.visit(next_writers);
}

EncodingId Stream::read_encoding() const { return external ? *external : default_external_encoding(); }

void Stream::probe() {
  if (!is(probed)) examine();
}

int64_t Stream::examine() {
  struct stat status {};
  fstat(descriptor, &status);
  mode = (mode & ~(always_ready | terminal | socket)) | probed;
  if (S_ISSOCK(status.st_mode)) mode |= socket;
  if (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)) mode |= always_ready;
  if (S_ISCHR(status.st_mode) && isatty(descriptor)) mode |= terminal;
  return S_ISREG(status.st_mode) ? status.st_size : 0;
}

Status Stream::check_open() {
  if (descriptor >= 0) return success;
  return raise(classes.io_error, is(initialized) ? "closed stream" : "uninitialized stream");
}

Status Stream::prepare_to_read() {
  TRY(check_open());
  if (!is(readable)) return raise(classes.io_error, "not opened for reading");
  return write_half()->output.size() > 0 ? write_half()->flush() : success;
}

Status Stream::prepare_to_read_bytes() {
  TRY(prepare_to_read());
  return decoded.size() == 0 ? Status(success)
                             : raise(classes.io_error, "byte oriented read for character buffered IO");
}

Status Stream::prepare_to_write() {
  TRY(check_open());
  if (!is(writable)) return raise(classes.io_error, "not opened for writing");
  unread();
  return success;
}

Unwind Stream::raise_error(int number, const char* location) {
  Value path = get_ivar_or_nil(this, "path"_sym);
  if (std::string_view(location) == "io_fillbuf") {
    path = format_message({"fd:", descriptor, " ", path.is_nil() ? new_string() : path});
  }
  Value error = TRY(call(classes.system_call_error, "new"_sym, path, Value::fixnum(number), new_string(location)));
  // If nothing rescues it, the program ends quietly, as other filters do when their reader has gone.
  if (number == EPIPE && descriptor <= STDERR_FILENO) set_ivar(error.as_cell(), "signo"_sym, Value::fixnum(SIGPIPE));
  return raise_exception(error);
}

Value closed_meanwhile_error() {
  return new_exception(classes.io_error, new_string("stream closed in another thread"));
}

Value Stream::start_waiting() {
  claim(this, Access::write);
  Value sleeper = current_sleeper(this);
  waiters.add(this, sleeper);
  waiting_count++;
  return sleeper;
}

void Stream::stop_waiting(Value sleeper) {
  claim(this, Access::write);
  waiters.remove(sleeper);
  if (--waiting_count == 0) closers.wake_all();
}

Result<int> Stream::wait(int events, double seconds) {
  Hold hold(this);
  TRY(check_open());
  pollfd entry{descriptor, static_cast<short>(events), 0};
  if (::poll(&entry, 1, 0) > 0 || seconds == 0) return entry.revents;
  if (current_scheduler()) {
    Value timeout = seconds < 0 ? Value::nil() : new_float(seconds);
    return static_cast<int>(
        TRY(call_primitive("scheduler_io_wait"_sym, this, Value::fixnum(events), timeout)).as_fixnum());
  }
  Value sleeper = start_waiting();
  Result<int> ready = wait_for_descriptor(descriptor, events, seconds);
  stop_waiting(sleeper);
  TRY(ready);
  TRY(take_interrupts(true));
  TRY(check_open());
  return ready;
}

Status Stream::wait_until_ready(int events, bool has_tried) {
  TRY(yield_if_interrupted());
  probe();
  if (is(always_ready) || (is(socket) && !has_tried)) return check_open();
  if (TRY(wait(events, timeout_seconds)) == 0) TRY(call_primitive("raise_io_timeout"_sym));
  return success;
}

static bool should_try_again() { return errno == EAGAIN || errno == EINTR; }

Result<size_t> Stream::read_some(size_t count, char* (*make_room)(size_t, void*), void* data, const char* location) {
  while (TRY(scheduler_for("io_read"_sym))) {
    TRY(yield_if_interrupted());
    Value result = TRY(call_primitive("scheduler_read"_sym, this, "io_read"_sym, Value::fixnum(count)));
    if (auto* bytes = result.try_as<String>()) return bytes->bytes().copy(make_room(count, data), count);
    errno = static_cast<int>(-result.as_fixnum());
    if (!should_try_again()) return raise_error(errno, location);
    TRY(wait_until_ready(POLLIN, true));
  }
  for (bool has_tried = false;; has_tried = true) {
    TRY(wait_until_ready(POLLIN, has_tried));
    char* room = make_room(count, data);
    ssize_t result = is(socket) ? recv(descriptor, room, count, MSG_DONTWAIT) : ::read(descriptor, room, count);
    if (result >= 0) return result;
    if (!should_try_again()) return raise_error(errno, location);
    TRY(take_interrupts(true));
  }
}

Result<bool> Stream::fill(size_t most_bytes, const char* location) {
  TRY(poll());
  auto make_room = [](size_t count, void* queue) { return static_cast<ByteQueue*>(queue)->reserve(count); };
  size_t count = TRY(read_some(most_bytes, make_room, &input, location));
  input.commit(count);
  return count > 0;
}

void Stream::unread() {
  if (input.size() == 0 || lseek(descriptor, -static_cast<off_t>(input.size()), SEEK_CUR) < 0) return;
  input.clear();
  decoded.clear();
}

void Stream::forget_decoding() {
  decoded.clear();
  decoder.reset();
}

// The descriptor is ready, which promises that only so much fits without blocking. Blocking does no harm if no other
// thread could run.
Result<size_t> Stream::try_to_write(std::string_view bytes, const char* location) {
  if (bytes.size() > PIPE_BUF && !is(always_ready | socket) && (has_other_threads() || current_scheduler()) &&
      (fcntl(descriptor, F_GETFL) & O_NONBLOCK) == 0) {
    bytes = bytes.substr(0, PIPE_BUF);
  }
  ssize_t result = is(socket) ? ::send(descriptor, bytes.data(), bytes.size(), MSG_DONTWAIT)
                              : ::write(descriptor, bytes.data(), bytes.size());
  if (result < 0 && !should_try_again()) return raise_error(errno, location);
  return std::max<ssize_t>(result, 0);
}

Result<size_t> Stream::write_through_scheduler(std::string_view bytes) {
  constexpr size_t most_bytes = size_t{1} << 18;  // Each attempt copies them.
  String* text = new_string(bytes.substr(0, most_bytes), EncodingId::binary);
  while (true) {
    TRY(yield_if_interrupted());
    int64_t count = TRY(call_primitive("scheduler_write"_sym, this, "io_write"_sym, text)).as_fixnum();
    if (count > 0 || bytes.empty()) return std::max<int64_t>(count, 0);
    errno = count == 0 ? EAGAIN : static_cast<int>(-count);
    if (!should_try_again()) return raise_error(errno, "rb_sys_fail_on_write");
    TRY(wait_until_ready(POLLOUT, true));
  }
}

Result<size_t> Stream::write_some(std::string_view bytes, const char* location) {
  if (TRY(scheduler_for("io_write"_sym))) return write_through_scheduler(bytes);
  for (bool has_tried = false;; has_tried = true) {
    TRY(wait_until_ready(POLLOUT, has_tried));
    size_t count = TRY(try_to_write(bytes, location));
    if (count > 0 || bytes.empty()) return count;
    TRY(take_interrupts(true));
  }
}

void Stream::add_output_buffer() {
  RuntimeLock lock;
  output.reserve(buffer_bytes);
  buffering_streams().push_back(this);
}

void Stream::finish_encoding() {
  if (!encoder) return;
  if (!output.bytes().data()) add_output_buffer();
  output.append(last_output_of(*std::exchange(encoder, nullptr)));
}

Status Stream::write(std::string_view bytes) {
  if (output.size() + bytes.size() > buffer_bytes) TRY(flush());
  // An encoder may have more to write at exit.
  if (!output.bytes().data() && (encoder || (!bytes.empty() && bytes.size() < buffer_bytes))) add_output_buffer();
  if (bytes.size() < buffer_bytes) {
    output.append(bytes);
    return success;
  }
  while (!bytes.empty()) bytes.remove_prefix(TRY(write_some(bytes)));
  return success;
}

Status Stream::finish_writing() {
  probe();
  if (!is(sync) && !is(terminal)) return success;
  Status flushed = flush();
  if (flushed.failed) output.clear();  // Such a stream holds nothing back for a later attempt.
  return flushed;
}

// The bytes leave the buffer first, since the hook or another fiber may flush it too.
Status Stream::flush_through_scheduler() {
  std::string_view bytes = new_string(output.bytes(), EncodingId::binary)->bytes();
  output.clear();
  while (!bytes.empty()) {
    Result<size_t> count = write_through_scheduler(bytes);
    if (count.failed && descriptor >= 0) output.prepend(bytes);
    bytes.remove_prefix(TRY(count));
  }
  return success;
}

Status Stream::flush(const char* location) {
  Hold hold(this);
  if (output.size() > 0 && TRY(scheduler_for("io_write"_sym))) return flush_through_scheduler();
  for (bool has_tried = false; output.size() > 0; has_tried = true) {
    TRY(wait_until_ready(POLLOUT, has_tried));
    output.drop(TRY(try_to_write(output.bytes(), location)));
    if (output.size() > 0) TRY(take_interrupts(true));
  }
  return success;
}

Status Stream::interrupt_waiters() {
  bool should_wait = false;
  for (Value sleeper = waiters.take_first(); !sleeper.is_nil(); sleeper = waiters.take_first()) {
    Fiber* fiber = fiber_of_sleeper(sleeper);
    if (!fiber) {
      interrupt_thread(sleeper.as<Thread>(), TRY(closed_meanwhile_error()));
    } else if (fiber == current.fiber) {
      return success;
    } else if (Cell* scheduler = fiber->thread->scheduler; TRY(responds_to(scheduler, "fiber_interrupt"_sym))) {
      TRY(call(scheduler, "fiber_interrupt"_sym, fiber, TRY(closed_meanwhile_error())));
      should_wait = current_scheduler() != nullptr;
    } else {
      wake_sleeper(sleeper);
    }
  }
  while (should_wait && waiting_count > 0) TRY(closers.wait(this, never));
  return success;
}

// Returns errno, or zero.
static Result<int> close_descriptor(int descriptor) {
  Cell* scheduler = TRY(scheduler_for("io_close"_sym));
  if (scheduler && TRY(call(scheduler, "io_close"_sym, Value::fixnum(descriptor))).is_truthy()) return 0;
  return ::close(descriptor) != 0 && errno != EINTR ? errno : 0;
}

Status Stream::close() {
  if (descriptor < 0) return success;
  finish_encoding();
  Status flushed = flush("fptr_finalize_flush");
  if (descriptor < 0) return flushed;
  int closing = std::exchange(descriptor, -1);
  release_buffers(this);
  UnwindReason reason = current.unwinding;
  Status interrupted = interrupt_waiters();
  Result<int> error = is(borrowed) || closing <= STDERR_FILENO ? Result<int>(0) : close_descriptor(closing);
  TRY(interrupted);
  TRY(error);
  current.unwinding = reason;
  TRY(flushed);
  return error.value == 0 ? Status(success) : raise_error(error.value, "fptr_finalize_flush");
}

static Array* list_buffering_streams() {
  RuntimeLock lock;
  Array* streams = new_array(buffering_streams().size());
  for (Stream* stream : buffering_streams()) streams->push(stream);
  return streams;
}

Status flush_all_streams(bool is_exiting) {
  for (Value stream : list_buffering_streams()->elements()) {
    claim(stream.as_cell(), Access::write);
    if (is_exiting) stream.as<Stream>()->finish_encoding();
    if (stream.as<Stream>()->flush().failed && rescue(classes.standard_error).is_undefined()) return Unwind{};
  }
  return success;
}

}  // namespace shinku
