// What packed_launch.rb needs to give another program a packed file, and how the packed Ruby knows that it is wanted.
#include <fcntl.h>
#include <sys/auxv.h>

#include <cstdlib>

#include "core/system/system_call.h"
#include "runtime/values/array.h"
#include "system/packed_paths.h"

namespace shinku {
namespace {

// The kernel tells a program how its path was spelt. This spelling, and a descriptor, asks for Ruby itself.
constexpr std::string_view ruby_prefix = "/proc/self/./fd/";

std::optional<int> descriptor_started_from() {
  const auto* path = reinterpret_cast<const char*>(getauxval(AT_EXECFN));  // NOLINT(performance-no-int-to-ptr)
  if (!path || getauxval(AT_SECURE) != 0 || !std::string_view(path).starts_with(ruby_prefix)) return std::nullopt;
  return static_cast<int>(std::strtol(path + ruby_prefix.size(), nullptr, 10));
}

Value is_started_as_ruby(Value /*self*/) { return Value::boolean(descriptor_started_from().has_value()); }

int open_lasting(const char* path) { return packed::out_of_the_way(open(path, O_PATH | O_CLOEXEC)); }

// [a descriptor that the child must inherit, the path that it gives]
Value inherited_path(int descriptor, std::string_view prefix = "/proc/self/fd/") {
  if (descriptor < 0) return raise_errno(errno, {prefix});
  return array_of(Value::fixnum(descriptor), new_string(std::string(prefix) + std::to_string(descriptor)));
}

Value inherited_ruby(Value /*self*/) {
  take_lock();
  static int descriptor = descriptor_started_from().value_or(-1);
  if (descriptor < 0) descriptor = open_lasting("/proc/self/exe");
  return inherited_path(descriptor, ruby_prefix);
}

Value inherited_working_folder(Value /*self*/) {
  take_lock();
  static int descriptor = -1;
  if (descriptor < 0) descriptor = open_lasting(packed::working_folder().c_str());
  return inherited_path(descriptor);
}

const packed::File* file_of(String* path) { return packed::find(path->bytes()).value_or(nullptr); }

// Nil unless the archive has such a file.
Value inherited_file(String* path) {
  const packed::File* file = file_of(path);
  return file && !file->is_folder() ? inherited_path(file->lasting_descriptor()) : Value::nil();
}

Value needed_libraries(String* path) {
  const packed::File* file = file_of(path);
  return new_string(file && file->contents().starts_with("\177ELF") ? file->code() : "", EncodingId::binary);
}

// Nil unless the working folder has the file, or may get it.
Value writable_path(String* path) {
  packed::Place place(path->c_string());
  if (place.writable_path().empty()) return Value::nil();
  if (place.system_path()) {
    static_cast<void>(place.to_replace());  // The child learns for itself if its folder cannot be made.
  } else if (!place.file()->is_folder() || !place.to_modify()) {
    return Value::nil();
  }
  return new_string(place.writable_path(), path->encoding());
}

// Nil unless it is a packed folder.
Value stand_in_folder(String* path) {
  const packed::File* folder = file_of(path);
  return folder && folder->is_folder() ? new_external_string(packed::stand_in_for(folder)) : Value::nil();
}

Value working_folder(Value /*self*/) { return new_external_string(packed::working_folder()); }

Value set_working_folder(String* path) {
  packed::set_working_folder(path->bytes());
  return path;
}

}  // namespace

BUILTINS {
  define_primitive("started_as_ruby?", is_started_as_ruby);
  define_primitive("inherited_ruby", inherited_ruby);
  define_primitive("inherited_working_folder", inherited_working_folder);
  define_primitive("inherited_file", inherited_file);
  define_primitive("needed_libraries", needed_libraries);
  define_primitive("writable_path", writable_path);
  define_primitive("stand_in_folder", stand_in_folder);
  define_primitive("working_folder", working_folder);
  define_primitive("set_working_folder", set_working_folder);
}

}  // namespace shinku
