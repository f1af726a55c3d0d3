#include "loader/read_source.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/calls/builtin.h"
#include "runtime/threads/thread_state.h"
#include "system/descriptors.h"
#include "system/file_calls.h"
#include "system/packed_paths.h"

namespace shinku {

static Unwind raise_unloadable(String* path) {
  Value error = TRY(new_exception(classes.load_error, format_message({"cannot load such file -- ", path})));
  set_ivar(error.as_cell(), "path"_sym, path);
  return raise_exception(error);
}

static Result<String*> read_to_end(int descriptor, String* path) {
  struct stat status {};
  if (fstat(descriptor, &status) < 0) return raise_unloadable(path);
  String* source = new_string();
  // One more byte than it should hold, so that the first read is the only large one.
  for (size_t chunk = status.st_size + 1; chunk < String::max_size / 2; chunk = 4096) {
    if (!S_ISREG(status.st_mode)) TRY(wait_for_descriptor(descriptor, POLLIN, -1));
    size_t size = source->size();
    source->resize(size + chunk);
    ssize_t count = read(descriptor, source->writable_bytes() + size, chunk);
    if (count < 0 && errno != EINTR && errno != EAGAIN) break;
    source->resize(size + std::max<ssize_t>(count, 0));
    if (count == 0) return source;
  }
  return raise_unloadable(path);
}

Result<String*> read_source(String* path) {
  if (const packed::File* file = packed::find(path->bytes()).value_or(nullptr)) {
    return new_borrowed_string(file->contents(), EncodingId::utf_8);
  }
  auto open_file = [&] {
    return result_or_errno(file_calls::openat(AT_FDCWD, path->c_string(), O_RDONLY | O_CLOEXEC | O_NONBLOCK, 0));
  };
  auto descriptor = static_cast<int>(with_free_descriptors(open_file).as_fixnum());
  if (lacks_descriptors(-descriptor)) return raise_errno(-descriptor, {path});
  if (descriptor < 0) return raise_unloadable(path);
  Result<String*> source = read_to_end(descriptor, path);
  close(descriptor);
  return source;
}

}  // namespace shinku
