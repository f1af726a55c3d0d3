#include "system/packed_files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <mutex>
#include <string>

#include "runtime/calls/builtin.h"

namespace shinku::packed {
namespace {

// The packer finds this by its mark and fills in the rest, so a plain Shinku need not look at its own file.
struct Location {
  char mark[24];
  uint64_t offset;
  uint64_t size;
  uint64_t file_count;
};
constinit volatile Location location{"<shinku's packed files>", 0, 0, 0};

const char* archive;
std::span<const File> files;  // In order of path.

std::string_view bytes_of(File::Range range) { return {archive + range.offset, range.size}; }

void map_archive() {
  int descriptor = ::open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
  bool is_whole =
      descriptor >= 0 && lseek(descriptor, 0, SEEK_END) >= static_cast<off_t>(location.offset + location.size);
  void* bytes =
      is_whole ? mmap(nullptr, location.size, PROT_READ, MAP_PRIVATE, descriptor, static_cast<off_t>(location.offset))
               : MAP_FAILED;
  if (bytes == MAP_FAILED) {
    std::fputs(descriptor < 0 ? "This program can't read /proc/self/exe.\n" : "This program's file is truncated.\n",
               stderr);
    _exit(1);
  }
  close(descriptor);
  archive = static_cast<const char*>(bytes);
  files = {static_cast<const File*>(bytes), location.file_count};
}

}  // namespace

std::string_view File::path() const { return bytes_of(path_range); }
std::string_view File::contents() const { return bytes_of(contents_range); }
std::string_view File::code() const { return bytes_of(code_range); }

void File::describe(struct statx& facts) const {
  constexpr uint32_t block_bytes = 4096;
  statx_timestamp time{.tv_sec = modified};
  facts = {.stx_mask = STATX_BASIC_STATS,
           .stx_blksize = block_bytes,
           .stx_nlink = 1,
           .stx_mode = static_cast<uint16_t>(mode),
           .stx_ino = static_cast<uint64_t>(this - files.data()) + 1,
           .stx_size = contents_range.size,
           .stx_atime = time,
           .stx_ctime = time,
           .stx_mtime = time};
}

bool File::write_to(int descriptor) const {
  std::string_view bytes = contents();
  for (size_t done = 0; done < bytes.size();) {
    ssize_t count = pwrite(descriptor, &bytes[done], bytes.size() - done, static_cast<off_t>(done));
    if (count < 0) return false;
    done += count;
  }
  const timespec times[] = {{modified, 0}, {modified, 0}};
  futimens(descriptor, times);
  return true;
}

int File::open() const {
  constexpr size_t most_name_bytes = 200;
  std::string name(path().substr(path().rfind('/') + 1, most_name_bytes));
  int descriptor = memfd_create(name.c_str(), MFD_CLOEXEC | MFD_ALLOW_SEALING);
  if (descriptor < 0) return descriptor;
  if (!write_to(descriptor)) {
    close(descriptor);
    errno = ENOMEM;
    return -1;
  }
  fchmod(descriptor, mode & ACCESSPERMS);
  fcntl(descriptor, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK);
  return descriptor;
}

int File::lasting_descriptor() const {
  static std::mutex mutex;
  static auto* descriptors = new std::map<const File*, int>;
  std::lock_guard lock(mutex);
  int& descriptor = descriptors->try_emplace(this, -1).first->second;
  if (descriptor < 0) descriptor = out_of_the_way(open());
  return descriptor;
}

bool is_present() { return archive != nullptr; }

const File* file_at(std::string_view path) {
  auto found = std::ranges::lower_bound(files, path, {}, &File::path);
  return found != files.end() && found->path() == path ? &*found : nullptr;
}

std::string_view take_name(std::string_view& names) {
  std::string_view name = names.substr(0, names.find('\0'));
  names.remove_prefix(std::min(name.size() + 1, names.size()));
  return name;
}

int out_of_the_way(int descriptor) {
  constexpr int lowest = 20;
  int moved = descriptor < 0 || descriptor >= lowest ? -1 : fcntl(descriptor, F_DUPFD_CLOEXEC, lowest);
  if (moved < 0) return descriptor;
  close(descriptor);
  return moved;
}

BUILTINS {
  if (location.size != 0) map_archive();
  define_primitive(
      "packed?", +[](Value /*self*/) { return Value::boolean(is_present()); });
}

}  // namespace shinku::packed
