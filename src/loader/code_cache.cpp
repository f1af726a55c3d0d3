#include "loader/code_cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <cinttypes>
#include <cstdio>
#include <cstring>

#include "runtime/calls/builtin.h"
#include "runtime/objects/buffer.h"

namespace shinku {
namespace {

// A shorter file compiles as quickly as its entry is read.
constexpr size_t least_source_bytes = 128;
constexpr size_t name_digits = 32;
constexpr std::string_view suffix = ".bytecode";

// Both are set at start-up. No descriptor is kept open, as a program could see or close it.
const std::string* folder;
uint64_t most_bytes = uint64_t{256} << 20;

bool is_private(const struct stat& status) {
  return status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

bool has_private_folder() {
  static std::atomic<bool> is_known;
  struct stat status {};
  if (!is_known && stat(folder->c_str(), &status) == 0 && S_ISDIR(status.st_mode)) is_known = is_private(status);
  return is_known;
}

// Under sudo, HOME may be that of another user, who could not remove what root makes there.
bool make_folder(const std::string& path) {
  struct stat status {};
  if (stat(path.empty() ? "/" : path.c_str(), &status) == 0) return geteuid() != 0 || status.st_uid == 0;
  return errno == ENOENT && make_folder(path.substr(0, path.rfind('/'))) &&
         (mkdir(path.c_str(), S_IRWXU) == 0 || errno == EEXIST);
}

// Beyond this a write would end the process with SIGXFSZ.
uint64_t largest_file_bytes() {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 ? limit.rlim_cur : 0;
}

// Unfinished ones too. The folder is the user's choice, and may hold other things.
bool is_entry_name(std::string_view name) {
  return name.find_first_not_of("0123456789abcdef") == name_digits && name.substr(name_digits).starts_with(suffix);
}

// Keeps the entries that were used last, and leaves room for what is written until the next time.
void trim() {
  struct File {
    time_t last_use;
    uint64_t bytes;
    std::string name;
  };
  DIR* listing = opendir(folder->c_str());
  if (!listing) return;
  std::vector<File> files;
  while (const dirent* entry = readdir(listing)) {
    struct stat status {};
    if (!is_entry_name(entry->d_name) || fstatat(dirfd(listing), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
      continue;
    uint64_t bytes = std::max<uint64_t>(status.st_size, status.st_blocks * S_BLKSIZE);
    files.push_back({std::max(status.st_atime, status.st_mtime), bytes, entry->d_name});
  }
  std::ranges::sort(files, std::greater(), &File::last_use);
  uint64_t total = 0;
  for (const File& file : files) {
    if ((total += file.bytes) > most_bytes / 4 * 3) unlinkat(dirfd(listing), file.name.c_str(), 0);
  }
  closedir(listing);
}

// Processes share no count of bytes, so each write draws a lot: about 32 win while the limit is being written.
bool is_time_to_trim(size_t written_bytes, uint64_t lot) {
  constexpr size_t block_bytes = 4096;
  return lot % (most_bytes / 32) < written_bytes + block_bytes;
}

std::string chosen_folder() {
  auto absolute = [](const char* name) {
    const char* value = secure_getenv(name);
    return std::string(value && value[0] == '/' ? value : "");
  };
  if (std::string chosen = absolute("SHINKU_CACHE_DIR"); !chosen.empty()) return chosen;
  if (std::string caches = absolute("XDG_CACHE_HOME"); !caches.empty()) return caches + "/shinku/bytecode";
  std::string home = absolute("HOME");
  return home.empty() ? home : home + "/.cache/shinku/bytecode";
}

Value enable_code_cache(Value /*self*/) {
  uint32_t megabytes = 0;
  const char* limit = getenv("SHINKU_CACHE_MB");
  if (limit && std::from_chars(limit, limit + strlen(limit), megabytes).ec == std::errc())
    most_bytes = uint64_t{megabytes} << 20;
  if (std::string path = chosen_folder(); !path.empty() && most_bytes > 0) folder = new std::string(path);
  return Value::nil();
}

}  // namespace

std::optional<CacheEntry> CacheEntry::find(std::string_view source, const CompileOptions& options) {
  if (!folder || options.mode != CompileOptions::Mode::file || options.coverage.any() ||
      source.size() < least_source_bytes) {
    return std::nullopt;
  }
  CodeKey place = key_of_options(options);
  char name[name_digits + 1];
  std::snprintf(name, sizeof name, "%016" PRIx64 "%016" PRIx64, place[0], place[1]);
  CacheEntry entry;
  entry.path_.append(*folder).append("/").append(name).append(suffix);
  entry.key_ = key_of_source(place, source);
  return entry;
}

// Each file's owner is checked too, since the process may have changed its user.
const UnitImage* CacheEntry::read(CompileResult& result) const {
  int descriptor = has_private_folder() ? open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK) : -1;
  if (descriptor < 0) return nullptr;
  struct stat status {};
  bool is_usable = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && is_private(status) &&
                   uint64_t(status.st_size) <= most_bytes && heap::can_allocate(status.st_size);
  char* bytes = is_usable ? new_byte_buffer(status.st_size)->bytes() : nullptr;
  bool is_whole = bytes && ::read(descriptor, bytes, status.st_size) == status.st_size;
  close(descriptor);
  return is_whole ? restore_code({bytes, size_t(status.st_size)}, key_, result) : nullptr;
}

// There is no fsync: what a crash leaves half written fails its checksum.
void CacheEntry::write(const CompileResult& result) const {
  if (!has_private_folder() && !(make_folder(*folder) && has_private_folder())) return;
  std::string bytes = store_code(result, key_);
  if (bytes.size() > std::min(most_bytes / 4, largest_file_bytes())) return;
  std::string unfinished = path_ + ".XXXXXX";
  int descriptor = mkostemp(unfinished.data(), O_CLOEXEC);
  if (descriptor < 0) return;
  bool is_whole = ::write(descriptor, bytes.data(), bytes.size()) == ssize_t(bytes.size());
  if (close(descriptor) != 0 || !is_whole || rename(unfinished.c_str(), path_.c_str()) != 0) unlink(unfinished.c_str());
  if (is_time_to_trim(bytes.size(), key_[0])) trim();
}

BUILTINS { define_primitive("enable_code_cache", enable_code_cache); }

}  // namespace shinku
