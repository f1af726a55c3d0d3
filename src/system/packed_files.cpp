#include "system/packed_files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <map>
#include <mutex>

#include "runtime/calls/builtin.h"
#include "system/path_text.h"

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
std::atomic<const File*> entered_folder;

std::string_view bytes_of(File::Range range) { return {archive + range.offset, range.size}; }

template <class Result>
Result fail(int error, Result result) {
  errno = error;
  return result;
}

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

int note_leaving(int result) {
  if (result == 0) entered_folder = nullptr;
  return result;
}

}  // namespace

std::string_view File::path() const { return bytes_of(path_range); }
std::string_view File::contents() const { return bytes_of(contents_range); }
std::string_view File::code() const { return bytes_of(code_range); }

std::string_view File::next_name(size_t& position) const {
  if (position >= contents().size()) return {};
  std::string_view name = &contents()[position];
  position += name.size() + 1;
  return name;
}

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

bool File::permits(int access) const { return (access & W_OK) == 0 && ((access & X_OK) == 0 || (mode & S_IXUSR) != 0); }

// A sealed copy in memory, so that all of IO works on it.
int open(const File* file, int flags) {
  if ((flags & O_ACCMODE) != O_RDONLY || (flags & O_TRUNC) != 0) return fail(EROFS, -1);
  if (!file) return -1;
  if (file->is_folder()) return fail(EISDIR, -1);
  int descriptor = memfd_create("packed", MFD_CLOEXEC | MFD_ALLOW_SEALING);
  if (descriptor < 0) return descriptor;
  std::string_view bytes = file->contents();
  for (size_t done = 0; done < bytes.size();) {
    ssize_t count = pwrite(descriptor, &bytes[done], bytes.size() - done, static_cast<off_t>(done));
    if (count <= 0) {
      close(descriptor);
      return fail(ENOMEM, -1);
    }
    done += count;
  }
  const timespec times[] = {{file->modified, 0}, {file->modified, 0}};
  futimens(descriptor, times);
  fchmod(descriptor, file->mode & ACCESSPERMS);
  fcntl(descriptor, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK);
  return descriptor;
}

bool is_present() { return archive != nullptr; }

std::optional<const File*> find(std::string_view path) {
  if (!archive || path.empty()) return std::nullopt;
  const File* base = path.starts_with('/') ? nullptr : working_folder();
  if (!base && (!path.starts_with('/') || path.find(root) == std::string_view::npos)) return std::nullopt;
  std::string whole = without_dots(base ? std::string(base->path()).append("/").append(path) : path);
  if (!base && !(whole + "/").starts_with(std::string(root) + "/")) return std::nullopt;
  auto found = std::ranges::lower_bound(files, std::string_view(whole), {}, &File::path);
  if (found == files.end() || found->path() != whole) return fail<const File*>(ENOENT, nullptr);
  return found->is_folder() || !path.ends_with('/') ? &*found : fail<const File*>(ENOTDIR, nullptr);
}

const File* working_folder() { return entered_folder; }

int enter_folder(const char* path) {
  std::optional<const File*> folder = find(path);
  if (!folder) return note_leaving(chdir(path));
  if (!*folder) return -1;
  if (!(*folder)->is_folder()) return fail(ENOTDIR, -1);
  // Nothing can be changed there, so a relative path that goes to the system does no harm.
  if (chdir("/proc/self/fdinfo") != 0) return -1;
  entered_folder = *folder;
  return 0;
}

int enter_open_folder(int descriptor) { return note_leaving(fchdir(descriptor)); }

// The loader knows a library by its name, so each copy stays open.
std::string system_path(const char* path) {
  static std::mutex mutex;
  static auto* descriptors = new std::map<const File*, int>;
  const File* file = find(path).value_or(nullptr);
  if (!file) return path;
  std::lock_guard lock(mutex);
  auto [known, is_new] = descriptors->try_emplace(file);
  if (is_new || known->second < 0) known->second = open(file, O_RDONLY);
  return "/proc/self/fd/" + std::to_string(known->second);
}

BUILTINS {
  if (location.size != 0) map_archive();
  define_primitive(
      "packed?", +[](Value /*self*/) { return Value::boolean(is_present()); });
}

}  // namespace shinku::packed
