// The files that --pack has appended to this executable. packed_paths.h gives them their place among the system's
// files, and docs/packing.md gives the format.
#pragma once

#include <sys/stat.h>

#include <cstdint>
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
  // Whether the working folder may replace this file, or add to this folder.
  [[nodiscard]] bool is_writable() const { return (mode & S_IWUSR) != 0; }
  [[nodiscard]] std::string_view path() const;
  // A folder has the names in it, in order and each with a NUL after it.
  [[nodiscard]] std::string_view contents() const;
  // As store_code gives it, or empty. A library or a program has the packed libraries that it needs, listed likewise.
  [[nodiscard]] std::string_view code() const;

  void describe(struct statx& facts) const;
  // False, with errno set, if it fails.
  [[nodiscard]] bool write_to(int descriptor) const;
  // A descriptor of a sealed copy in memory, so that all of IO works on it, or -1.
  [[nodiscard]] int open() const;
  // One such descriptor that stays open, by whose name in /proc the dynamic loader and other programs know the file.
  [[nodiscard]] int lasting_descriptor() const;
};

bool is_present();
// The path is absolute, and has no dots or spare slashes.
const File* file_at(std::string_view path);
// Removes the first name from a list.
std::string_view take_name(std::string_view& names);
// Moves it above the numbers that a shell's redirections use.
int out_of_the_way(int descriptor);

}  // namespace shinku::packed
