// An IO's descriptor and settings: opening, closing, seeking and waiting.
#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <string>
#include <vector>

#include "core/encoding/encoding.h"
#include "core/fiber/offload.h"
#include "core/file/wildcard.h"
#include "core/io/stream.h"
#include "core/system/system_call.h"
#include "runtime/calls/block.h"
#include "runtime/calls/call.h"
#include "runtime/values/array.h"
#include "system/descriptors.h"
#include "system/file_calls.h"

namespace shinku {

static Value open_file(String* path, ToInt flags, ToInt permissions) {
  auto open = [=, name = std::string(path->bytes())]() -> long {
    return file_calls::openat(AT_FDCWD, name.c_str(), static_cast<int>(flags) | O_CLOEXEC, permissions.value);
  };
  return with_free_descriptors([&] { return offload(open, [](long opened) { ::close(static_cast<int>(opened)); }); });
}

template <int (*Synchronize)(int)>
static Value write_to_disk(ToInt descriptor) {
  return offload([=] { return Synchronize(static_cast<int>(descriptor)); });
}

static Value open_pipe(Value is_blocking) {
  return with_free_descriptors([&]() -> Value {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | (is_blocking.is_truthy() ? 0 : O_NONBLOCK)) != 0) return result_or_errno(-1);
    return array_of(Value::fixnum(ends[0]), Value::fixnum(ends[1]));
  });
}

static Value duplicate(ToInt descriptor, ToInt lowest) {
  return with_free_descriptors([&] { return result_or_errno(fcntl(descriptor, F_DUPFD_CLOEXEC, lowest.value)); });
}

// A String is a buffer that the call may read and write.
static long control_argument(Value argument) {
  if (auto* buffer = argument.try_as<String>()) return reinterpret_cast<long>(buffer->writable_bytes());
  return static_cast<long>(integer_low_bits(argument));
}

static Value file_control(ToInt descriptor, ToInt command, Value argument) {
  long word = control_argument(argument);
  auto control = [&]() -> long {
    return fcntl(descriptor, command == F_DUPFD ? F_DUPFD_CLOEXEC : command.value, word);
  };
  return command == F_SETLKW || command == F_OFD_SETLKW ? blocking_result_or_errno(control)
                                                        : result_or_errno(control());
}

static Value device_control(ToInt descriptor, ToInt command, Value argument) {
  long word = control_argument(argument);
  return blocking_result_or_errno([&]() -> long { return ioctl(descriptor, command, word); });
}

static Value lock_file(ToInt descriptor, ToInt operation) {
  return blocking_result_or_errno([&]() -> long { return flock(descriptor, operation); });
}

// Whatever descriptor it had is the caller's to close.
static Value attach(Stream* stream, ToInt descriptor, ToInt flags) {
  stream->descriptor = static_cast<int>(descriptor);
  stream->input.clear();
  stream->forget_decoding();
  stream->mode &= ~(Stream::readable | Stream::writable | Stream::probed);
  stream->mode |= Stream::initialized;
  if ((flags & O_ACCMODE) != O_WRONLY) stream->mode |= Stream::readable;
  if ((flags & O_ACCMODE) != O_RDONLY) stream->mode |= Stream::writable;
  return stream;
}

static Value become(Stream* stream, Module* klass) {
  change_class(stream, klass);
  return stream;
}

static Value descriptor_of(Stream* stream) {
  TRY(stream->check_open());
  return Value::fixnum(stream->descriptor);
}

static Value is_closed(Stream* stream) {
  if (!stream->is(Stream::initialized)) TRY(stream->check_open());
  return Value::boolean(stream->descriptor < 0);
}

static Value close(Stream* stream) {
  TRY(stream->close());
  return Value::nil();
}

static uint16_t flag_named(Symbol name) {
  if (name == "readable"_sym) return Stream::readable;
  if (name == "writable"_sym) return Stream::writable;
  if (name == "sync"_sym) return Stream::sync;
  if (name == "binary"_sym) return Stream::binary;
  return name == "borrowed"_sym ? Stream::borrowed : Stream::initialized;
}

static Value has_flag(Stream* stream, ToSymbol name) { return Value::boolean(stream->is(flag_named(name))); }

static Value set_flag(Stream* stream, ToSymbol name, Value on) {
  stream->mode = on.is_truthy() ? stream->mode | flag_named(name) : stream->mode & ~flag_named(name);
  return on;
}

static Value external(Stream* stream) { return stream->external ? encoding_object(*stream->external) : Value::nil(); }

static Value set_external(Stream* stream, Value encoding) {
  stream->external = try_as_encoding(encoding);
  return encoding;
}

static Value write_half(Stream* stream) { return stream->write_half(); }

static Value set_write_half(Stream* stream, Value writer) {
  stream->writer.set(stream, writer.try_as<Stream>());
  return writer;
}

static Value line_number(Stream* stream) { return Value::fixnum(stream->line_number); }

static Value set_line_number(Stream* stream, ToInt number) {
  stream->line_number = number;
  return Value::nil();
}

static Value set_timeout(Stream* stream, ToFloat seconds) {
  stream->timeout_seconds = seconds;
  return Value::nil();
}

static Value check_readable(Stream* stream) {
  TRY(stream->prepare_to_read());
  return stream;
}

static Value check_readable_as_bytes(Stream* stream) {
  TRY(stream->prepare_to_read_bytes());
  return stream;
}

static Value check_writable(Stream* stream) {
  TRY(stream->write_half()->prepare_to_write());
  return stream->write_half();
}

static Value seek(Stream* stream, ToInt offset, ToInt whence) {
  TRY(stream->check_open());
  TRY(stream->flush());
  stream->unread();
  off_t position = lseek(stream->descriptor, offset, whence);
  if (position < 0) return stream->raise_error(errno, "rb_io_seek");
  stream->input.clear();
  stream->forget_decoding();
  return new_integer(position);
}

static Value position(Stream* stream) {
  TRY(stream->check_open());
  TRY(stream->flush());
  stream->unread();
  off_t position = lseek(stream->descriptor, 0, SEEK_CUR);
  if (position < 0) return stream->raise_error(errno, "rb_io_tell");
  return new_integer(position - static_cast<off_t>(stream->input.size()));
}

static Value has_output(Stream* stream) { return Value::boolean(stream->output.size() > 0); }

// A hang-up or an error counts as whichever of reading and writing was asked for.
static int ready_events(int asked, int reported) {
  if ((reported & (POLLERR | POLLNVAL)) != 0) reported |= POLLIN | POLLOUT;
  if ((reported & POLLHUP) != 0) reported |= POLLIN;
  return asked & reported;
}

static Value wait(Stream* stream, ToInt events, ToFloat seconds) {
  if ((events & POLLIN) != 0 && stream->has_buffered_input()) return Value::fixnum(POLLIN);
  return Value::fixnum(ready_events(events, TRY(stream->wait(events, seconds))));
}

// The block calls one of the scheduler's hooks, which closing the stream interrupts.
static Value in_hook(Stream* stream, Block* block) {
  TRY(stream->check_open());
  Value sleeper = stream->start_waiting();
  Value result = yield(block);
  stream->stop_waiting(sleeper);
  TRY(result);
  return stream->descriptor < 0 ? raise_exception(TRY(closed_meanwhile_error())) : result;
}

// Appends an entry for each of the objects, if there is an Array of them, and to `watched` the object and its stream.
static Status watch(Value objects, short event, std::vector<pollfd>& entries, Array* watched) {
  if (objects.is_nil()) return success;
  if (!objects.is<Array>()) return raise_wrong_type(objects, "Array");
  for (size_t index = 0; index < objects.as<Array>()->size(); index++) {
    Value object = objects.as<Array>()->at(index);
    Value stream = object.is<Stream>() ? object : TRY(call_primitive("to_io"_sym, object));
    claim(stream.as_cell(), Access::write);
    watched->push(object);
    watched->push(event == POLLOUT ? TRY(write_half(stream.as<Stream>())) : stream);
    entries.push_back({-1, event, 0});
  }
  return success;
}

static Value select(Value readers, Value writers, Value errors, ToFloat seconds) {
  Deadline deadline = deadline_after(seconds);
  std::vector<pollfd> entries;
  Array* watched = new_array();
  TRY(watch(readers, POLLIN, entries, watched));
  TRY(watch(writers, POLLOUT, entries, watched));
  TRY(watch(errors, POLLPRI, entries, watched));
  auto open_stream = [watched](size_t index) -> Result<Stream*> {
    auto* stream = watched->at(2 * index + 1).as<Stream>();
    claim(stream, Access::write);
    TRY(stream->check_open());
    return stream;
  };
  for (size_t index = 0; index < entries.size(); index++) {
    Stream* stream = TRY(open_stream(index));
    entries[index].fd = stream->descriptor;
    if (entries[index].events == POLLIN && stream->has_buffered_input()) deadline = 0;
  }
  while (true) {
    long count = TRY(run_blocking([&]() -> long { return poll_until(entries.data(), entries.size(), deadline); }));
    if (count < 0) return raise_errno(errno);
    Array* ready = nullptr;
    for (size_t index = 0; index < entries.size(); index++) {
      pollfd& entry = entries[index];
      int buffered = TRY(open_stream(index))->has_buffered_input() ? POLLIN : 0;
      if (entry.revents != 0) entry.fd = -1;  // It would go on reporting a hang-up that was not asked for.
      if (ready_events(entry.events, entry.revents | buffered) == 0) continue;
      if (!ready) ready = array_of(new_array(), new_array(), new_array());
      size_t list = entry.events == POLLIN ? 0 : entry.events == POLLOUT ? 1 : 2;
      ready->at(list).as<Array>()->push(watched->at(2 * index));
    }
    if (ready || count == 0) return Value::cell_or_nil(ready);
  }
}

static void define_file_constants() {
  Module* constants = define_module(classes.file, "Constants");
  include_module(classes.io, constants);
  define_constants(constants,
                   {{"RDONLY", O_RDONLY},   {"WRONLY", O_WRONLY},   {"RDWR", O_RDWR},         {"APPEND", O_APPEND},
                    {"CREAT", O_CREAT},     {"EXCL", O_EXCL},       {"NONBLOCK", O_NONBLOCK}, {"TRUNC", O_TRUNC},
                    {"NOCTTY", O_NOCTTY},   {"BINARY", 0},          {"SHARE_DELETE", 0},      {"SYNC", O_SYNC},
                    {"DSYNC", O_DSYNC},     {"RSYNC", O_RSYNC},     {"NOFOLLOW", O_NOFOLLOW}, {"DIRECT", O_DIRECT},
                    {"TMPFILE", O_TMPFILE}, {"NOATIME", O_NOATIME}, SAME_NAME(LOCK_SH),       SAME_NAME(LOCK_EX),
                    SAME_NAME(LOCK_UN),     SAME_NAME(LOCK_NB)});
  define_constants(constants, {{"FNM_NOESCAPE", wildcard::no_escape},
                               {"FNM_PATHNAME", wildcard::path_name},
                               {"FNM_DOTMATCH", wildcard::dot_match},
                               {"FNM_CASEFOLD", wildcard::case_fold},
                               {"FNM_EXTGLOB", wildcard::braces},
                               {"FNM_SYSCASE", 0},
                               {"FNM_SHORTNAME", 0}});
  define_constants(classes.io, {SAME_NAME(SEEK_SET),
                                SAME_NAME(SEEK_CUR),
                                SAME_NAME(SEEK_END),
                                SAME_NAME(SEEK_DATA),
                                SAME_NAME(SEEK_HOLE),
                                {"READABLE", POLLIN},
                                {"PRIORITY", POLLPRI},
                                {"WRITABLE", POLLOUT}});
}

// Gets a flag of the descriptor, or sets it first.
template <int Get, int Set, int Flag>
static Value descriptor_flag(ToInt descriptor, Optional<Value> on) {
  int flags = fcntl(descriptor, Get);
  if (flags >= 0 && on && on->is_truthy() != ((flags & Flag) != 0)) flags = fcntl(descriptor, Set, flags ^ Flag);
  return flags < 0 ? raise_errno(errno) : Value::boolean((flags & Flag) != 0);
}

static Value status_flags(ToInt descriptor) { return result_or_errno(fcntl(descriptor, F_GETFL)); }

BUILTINS {
  Stream::register_type();
  set_allocator(classes.io, Stream::allocate);
  include_module(classes.io, classes.enumerable);
  define_file_constants();
  define_method(classes.io, "fileno", descriptor_of);
  define_method(classes.io, "pos", position);
  define_primitive("open_file", open_file);
  define_primitive("open_pipe", open_pipe);
  define_primitive("duplicate_descriptor", duplicate);
  define_primitive("file_control", file_control);
  define_primitive("device_control", device_control);
  define_primitive("lock_file", lock_file);
  define_primitive("status_flags", status_flags);
  define_primitive("close_on_exec", descriptor_flag<F_GETFD, F_SETFD, FD_CLOEXEC>);
  define_primitive("nonblocking", descriptor_flag<F_GETFL, F_SETFL, O_NONBLOCK>);
  define_primitive("io_attach", attach);
  define_primitive("io_change_class", become);
  define_primitive("io_descriptor", descriptor_of);
  define_primitive("io_closed?", is_closed);
  define_primitive("io_close", close);
  define_primitive("io_is?", has_flag);
  define_primitive("io_set", set_flag);
  define_primitive("io_external", external);
  define_primitive("io_set_external", set_external);
  define_primitive("io_write_half", write_half);
  define_primitive("io_set_write_half", set_write_half);
  define_primitive("io_line_number", line_number);
  define_primitive("io_set_line_number", set_line_number);
  define_primitive("io_set_timeout", set_timeout);
  define_primitive("io_check_readable", check_readable);
  define_primitive("io_check_bytes_readable", check_readable_as_bytes);
  define_primitive("io_check_writable", check_writable);
  define_primitive("io_seek", seek);
  define_primitive("io_has_output?", has_output);
  define_primitive("io_wait", wait);
  define_primitive("io_in_hook", in_hook);
  define_primitive("posix_fsync", write_to_disk<fsync>);
  define_primitive("posix_fdatasync", write_to_disk<fdatasync>);
  define_primitive("io_select", select);
}

}  // namespace shinku
