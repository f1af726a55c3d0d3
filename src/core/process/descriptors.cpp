#include "core/process/descriptors.h"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

namespace shinku {

static void close_on_exec(int descriptor) { fcntl(descriptor, F_SETFD, FD_CLOEXEC); }

static bool close_listed_on_exec(int first) {
  int folder = open("/proc/self/fd", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return false;
  alignas(dirent64) char entries[4096];
  for (ssize_t size; (size = getdents64(folder, entries, sizeof entries)) > 0;) {
    for (ssize_t offset = 0; offset < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(entries + offset);
      auto descriptor = static_cast<int>(std::strtol(entry->d_name, nullptr, 10));
      if (descriptor >= first) close_on_exec(descriptor);
      offset += entry->d_reclen;
    }
  }
  close(folder);
  return true;
}

// The one call needs Linux 5.11, and some containers forbid it. The last way may take a million.
void close_on_exec_from(int first) {
  if (close_range(first, ~0U, CLOSE_RANGE_CLOEXEC) == 0 || close_listed_on_exec(first)) return;
  for (int descriptor = getdtablesize(); descriptor-- > first;) close_on_exec(descriptor);
}

}  // namespace shinku
