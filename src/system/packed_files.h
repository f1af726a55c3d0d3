// The files that --pack has appended to this executable. They appear under /.packed, read-only, to the core's own
// file operations: each of those asks `find` before it asks the system. docs/packing.md gives the format.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace shinku::packed {

constexpr std::string_view root = "/.packed";

struct File {
  struct Range {
    uint64_t offset;
    uint64_t size;
  };
  Range path_range;
  Range contents_range;
  Range code_range;
  uint64_t mode;
  int64_t modified;

  [[nodiscard]] bool is_folder() const { return S_ISDIR(mode); }
  [[nodiscard]] std::string_view path() const;
  // A folder has the names in it, in order and each with a NUL after it.
  [[nodiscard]] std::string_view contents() const;
  // Moves the position past it. Empty at the end.
  std::string_view next_name(size_t& position) const;
  // As store_code gives it, or empty.
  [[nodiscard]] std::string_view code() const;

  void describe(struct statx& facts) const;
  [[nodiscard]] bool permits(int access) const;
};

bool is_present();
// Nothing if the path is the system's business. Null, with errno set, if it is ours and names no file.
std::optional<const File*> find(std::string_view path);

// As the system call, with what `find` has given.
int open(const File* file, int flags);

// Null unless the program has entered one.
const File* working_folder();
// As chdir and fchdir, for any folder.
int enter_folder(const char* path);
int enter_open_folder(int descriptor);

// A name under which the dynamic loader can open the file, whether it is packed or not.
std::string system_path(const char* path);

}  // namespace shinku::packed
