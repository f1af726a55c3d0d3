// What a Dir is: an open directory stream.
#include <dirent.h>

#include <utility>

#include "core/encoding/encoding.h"
#include "core/system/system_call.h"
#include "heap/collector.h"
#include "system/descriptors.h"
#include "system/packed_paths.h"

namespace shinku {

struct Directory : Native<Directory> {
  DIR* stream = nullptr;
  const packed::File* packed = nullptr;  // In place of a stream.
  std::vector<std::string> names;        // Its own, as they were when the first was read.
  size_t position = 0;
  bool is_initialized = false;

  ~Directory() {
    if (stream) closedir(stream);
  }
};

static Result<DIR*> stream_of(Directory* directory) {
  if (directory->stream) return directory->stream;
  if (directory->packed) return raise_errno(ENOTSUP, {"a packed folder has no descriptor"});
  return raise(classes.io_error, directory->is_initialized ? "closed directory" : "uninitialized Dir");
}

static Value close_directory(Directory* directory) {
  if (!directory->is_initialized) TRY(stream_of(directory));
  directory->packed = nullptr;
  if (directory->stream && closedir(std::exchange(directory->stream, nullptr)) != 0)
    return raise_errno(errno, {"closedir"});
  return Value::nil();
}

// Takes a path or a descriptor, and returns zero or minus errno.
static Value open_directory(Directory* directory, Value target) {
  if (directory->is_initialized) TRY(close_directory(directory));
  packed::Place place(target.is_fixnum() ? "" : target.as<String>()->c_string());
  if (!place.system_path()) {
    if (!place.file() || !place.file()->is_folder()) return Value::fixnum(place.file() ? -ENOTDIR : -errno);
    directory->packed = place.file();
    directory->position = 0;
    directory->is_initialized = true;
    return Value::fixnum(0);
  }
  Value result = with_free_descriptors([&] {
    directory->stream =
        target.is_fixnum() ? fdopendir(static_cast<int>(target.as_fixnum())) : opendir(place.system_path());
    return result_or_errno(directory->stream ? 0 : -1);
  });
  directory->is_initialized = directory->stream != nullptr;
  return result;
}

// Empty at the end.
static Result<std::string_view> next_name(Directory* directory) {
  if (directory->packed) {
    if (directory->position == 0) directory->names = packed::names_in(directory->packed);
    return directory->position < directory->names.size() ? directory->names[directory->position++] : std::string_view();
  }
  DIR* stream = TRY(stream_of(directory));
  errno = 0;
  const dirent* entry = readdir(stream);
  if (!entry && errno != 0) return raise_errno(errno, {"readdir"});
  return std::string_view(entry ? entry->d_name : "");
}

static Value read_name(Directory* directory) {
  std::string_view bytes = TRY(next_name(directory));
  if (bytes.empty()) return Value::nil();
  String* name = new_external_string(bytes);
  if (auto encoding = try_as_encoding(get_ivar_or_nil(directory, "encoding"_sym))) name->set_encoding(*encoding);
  std::optional<EncodingId> internal = default_internal_encoding();
  return internal ? transcode_if_possible(name, *internal) : name;
}

static Value descriptor_of(Directory* directory) { return Value::fixnum(dirfd(TRY(stream_of(directory)))); }
static Value tell(Directory* directory) {
  return new_integer(directory->packed ? static_cast<long>(directory->position) : telldir(TRY(stream_of(directory))));
}

static Value seek(Directory* directory, ToInt position) {
  directory->position = position;
  if (!directory->packed) seekdir(TRY(stream_of(directory)), position);
  return directory;
}

static Value rewind_directory(Directory* directory) {
  directory->position = 0;
  if (!directory->packed) rewinddir(TRY(stream_of(directory)));
  return directory;
}

BUILTINS {
  define_primitive("posix_chdir", system_call_detail::Wrapper<packed::enter_folder>::builtin());
  define_primitive("posix_fchdir", system_call_detail::Wrapper<packed::enter_open_folder>::builtin());
  Module* dir = define_class(classes.object, "Dir", classes.object);
  set_allocator(dir, Directory::allocate);
  define_method(dir, "close", close_directory);
  define_method(dir, "read", read_name);
  define_method(dir, "fileno", descriptor_of);
  define_method(dir, "tell", tell);
  define_method(dir, "seek", seek);
  define_method(dir, "rewind", rewind_directory);
  define_primitive("dir_open", open_directory);
  define_primitive("dir_close", close_directory);
  define_primitive("dir_read", read_name);
  define_primitive("dir_rewind", rewind_directory);
  define_primitive("dir_descriptor", descriptor_of);
}

}  // namespace shinku
