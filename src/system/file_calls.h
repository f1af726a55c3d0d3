// The C library's functions that take a path, for paths that may lie in a packed program. They return what those do.
// The core calls them, and in a packed program so do extensions.
#pragma once

#include <sys/stat.h>
#include <sys/types.h>

#include <cstddef>

namespace shinku::file_calls {

int openat(int base, const char* path, int flags, mode_t mode);
int statx(int base, const char* path, int flags, unsigned wanted, struct statx* facts);
int faccessat(int base, const char* path, int access, int flags);
ssize_t readlink(const char* path, char* target, size_t room);
char* realpath(const char* path, char* real);
char* getcwd(char* path, size_t room);

int mkdir(const char* path, mode_t mode);
int mkfifo(const char* path, mode_t mode);
int symlink(const char* target, const char* path);
int link(const char* from, const char* to);
int rename(const char* from, const char* to);
int unlink(const char* path);
int rmdir(const char* path);

int chmod(const char* path, mode_t mode);
int lchmod(const char* path, mode_t mode);
int chown(const char* path, uid_t owner, gid_t group);
int lchown(const char* path, uid_t owner, gid_t group);
int truncate(const char* path, off_t size);
int set_times(const char* path, const timespec* times, int flags);

}  // namespace shinku::file_calls
