// Where a path leads in a packed program. The archive appears under /.packed, and the working folder lies over the
// parts of /.packed/app that the packer has marked as writable. docs/packing.md has the rules.
#pragma once

#include <cerrno>
#include <optional>
#include <string>
#include <vector>

#include "system/packed_files.h"

namespace shinku::packed {

class Place {
 public:
  explicit Place(const char* path) : system_path_(path) {
    if (is_present() && path) resolve(path);
  }
  Place(const Place&) = delete;

  // Whether the path lies under /.packed. If not, the system is to get it as it is.
  [[nodiscard]] bool is_ours() const { return is_ours_; }
  // What to ask the system for. Null if the archive has the answer.
  [[nodiscard]] const char* system_path() const { return system_path_; }
  // The archive's answer. Null, with errno set, if there is no such file.
  [[nodiscard]] const File* file() const;
  // Its place in the working folder, whether or not anything is there. Empty if it is read-only.
  [[nodiscard]] const std::string& writable_path() const { return writable_path_; }

  // These give the path at which the system may do that, after preparing the working folder, or null with errno set.
  [[nodiscard]] const char* to_create() const;
  [[nodiscard]] const char* to_replace() const;
  [[nodiscard]] const char* to_modify() const;
  [[nodiscard]] const char* to_remove() const;

 private:
  void resolve(std::string_view path);

  const char* system_path_;
  bool is_ours_ = false;
  int error_ = EFAULT;
  const File* file_ = nullptr;
  const File* folder_above_ = nullptr;  // The nearest in the archive, if it is writable and the archive lacks the file.
  std::string writable_path_;
};

// Nothing unless the archive answers for the path. Null, with errno set, if it names no file.
std::optional<const File*> find(std::string_view path);
// With those that the working folder adds, in order.
std::vector<std::string> names_in(const File* folder);
// The name under /.packed/app of a real path, if it has one.
std::optional<std::string> packed_name_of(std::string_view real_path);

// The folder that the program was started in, or that of the program that started it through RbConfig.ruby.
const std::string& working_folder();
void set_working_folder(std::string_view path);
// Null unless the current folder is a packed one.
const File* entered_folder();
// The system's current folder meanwhile, in which C code and other programs find what has been written.
std::string stand_in_for(const File* folder);
// As chdir and fchdir.
int enter_folder(const char* path);
int enter_open_folder(int descriptor);

}  // namespace shinku::packed
