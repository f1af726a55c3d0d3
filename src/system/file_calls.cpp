#include "system/file_calls.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "system/packed_paths.h"

namespace shinku::file_calls {

using packed::File;
using packed::Place;

namespace {

int fail(int error) {
  errno = error;
  return -1;
}

// A descriptor is always that of one of the system's folders.
bool starts_elsewhere(int base, const char* path) { return base != AT_FDCWD && path[0] != '/'; }

template <class Function, class... Rest>
int call_at(const char* path, Function function, Rest... rest) {
  return path ? function(path, rest...) : -1;
}

// With no buffer, it allocates one.
char* give(std::string_view text, char* buffer, size_t room) {
  if (!buffer) return strndup(text.data(), text.size());
  if (text.size() >= room) {
    errno = ERANGE;
    return nullptr;
  }
  buffer[text.copy(buffer, text.size())] = '\0';
  return buffer;
}

const char* path_to_write(const Place& place, int flags) {
  if (place.system_path() || !place.file()) return (flags & O_CREAT) != 0 ? place.to_replace() : place.to_modify();
  if ((flags & O_CREAT) != 0 && (flags & O_EXCL) != 0) return place.to_create();
  return (flags & O_CREAT) != 0 && (flags & O_TRUNC) != 0 ? place.to_replace() : place.to_modify();
}

}  // namespace

int openat(int base, const char* path, int flags, mode_t mode) {
  Place place(starts_elsewhere(base, path) ? "" : path);
  if (!place.is_ours()) return ::openat(base, path, flags, mode);
  bool creates = (flags & O_CREAT) != 0 && ((flags & O_EXCL) != 0 || place.system_path() || !place.file());
  if ((flags & O_ACCMODE) != O_RDONLY || (flags & O_TRUNC) != 0 || creates)
    return call_at(path_to_write(place, flags), ::open, flags, mode);
  if (place.system_path()) return ::open(place.system_path(), flags);
  const File* file = place.file();
  if (!file) return -1;
  if (!file->is_folder()) return (flags & O_DIRECTORY) != 0 ? fail(ENOTDIR) : file->open();
  // As a database does, to make sure that a new file's name is on the disk.
  return place.writable_path().empty() ? fail(EISDIR) : call_at(place.to_modify(), ::open, flags);
}

int statx(int base, const char* path, int flags, unsigned wanted, struct statx* facts) {
  if (!path || starts_elsewhere(base, path)) return ::statx(base, path, flags, wanted, facts);
  Place place(path);
  if (place.system_path()) return ::statx(base, place.system_path(), flags, wanted, facts);
  if (!place.file()) return -1;
  place.file()->describe(*facts);
  return 0;
}

int faccessat(int base, const char* path, int access, int flags) {
  if (starts_elsewhere(base, path)) return ::faccessat(base, path, access, flags);
  Place place(path);
  if (place.system_path()) return ::faccessat(base, place.system_path(), access, flags);
  if (!place.file()) return -1;
  if ((access & X_OK) != 0 && (place.file()->mode & S_IXUSR) == 0) return fail(EACCES);
  if ((access & W_OK) == 0) return 0;
  if (place.writable_path().empty()) return fail(EROFS);
  int result = ::faccessat(AT_FDCWD, place.writable_path().c_str(), W_OK, flags);
  return result == 0 || errno != ENOENT ? result : ::faccessat(AT_FDCWD, packed::working_folder().c_str(), W_OK, flags);
}

ssize_t readlink(const char* path, char* target, size_t room) {
  Place place(path);
  if (place.system_path()) return ::readlink(place.system_path(), target, room);
  return place.file() ? fail(EINVAL) : -1;
}

// What has been written keeps its packed name, so that paths relative to it still find the packed files.
char* realpath(const char* path, char* real) {
  Place place(path);
  if (!place.is_ours()) return ::realpath(path, real);
  if (!place.system_path()) return place.file() ? give(place.file()->path(), real, PATH_MAX) : nullptr;
  char found[PATH_MAX];
  if (!::realpath(place.system_path(), found)) return nullptr;
  return give(packed::packed_name_of(found).value_or(found), real, PATH_MAX);
}

char* getcwd(char* path, size_t room) {
  const File* folder = packed::entered_folder();
  return folder ? give(folder->path(), path, room) : ::getcwd(path, room);
}

int mkdir(const char* path, mode_t mode) { return call_at(Place(path).to_create(), ::mkdir, mode); }
int mkfifo(const char* path, mode_t mode) { return call_at(Place(path).to_create(), ::mkfifo, mode); }

int symlink(const char* target, const char* path) {
  Place aim(target[0] == '/' ? target : "");
  if (!aim.writable_path().empty()) target = aim.writable_path().c_str();
  return call_at(Place(path).to_create(), [=](const char* name) { return ::symlink(target, name); });
}

int link(const char* from, const char* to) {
  return call_at(Place(from).to_modify(), [=](const char* source) {
    return call_at(Place(to).to_create(), [=](const char* name) { return ::link(source, name); });
  });
}

int rename(const char* from, const char* to) {
  return call_at(Place(from).to_remove(), [=](const char* source) {
    return call_at(Place(to).to_replace(), [=](const char* name) { return ::rename(source, name); });
  });
}

int unlink(const char* path) { return call_at(Place(path).to_remove(), ::unlink); }
int rmdir(const char* path) { return call_at(Place(path).to_remove(), ::rmdir); }

int chmod(const char* path, mode_t mode) { return call_at(Place(path).to_modify(), ::chmod, mode); }
int lchmod(const char* path, mode_t mode) { return call_at(Place(path).to_modify(), ::lchmod, mode); }
int chown(const char* path, uid_t owner, gid_t group) {
  return call_at(Place(path).to_modify(), ::chown, owner, group);
}
int lchown(const char* path, uid_t owner, gid_t group) {
  return call_at(Place(path).to_modify(), ::lchown, owner, group);
}
int truncate(const char* path, off_t size) { return call_at(Place(path).to_modify(), ::truncate, size); }
int set_times(const char* path, const timespec* times, int flags) {
  return call_at(Place(path).to_modify(), [=](const char* name) { return utimensat(AT_FDCWD, name, times, flags); });
}

}  // namespace shinku::file_calls
