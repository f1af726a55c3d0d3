// Listings of the folders in $LOAD_PATH. Checking that a folder is unchanged costs less than looking for a file that it
// lacks, above all in a container's layers.
#include <dirent.h>
#include <sys/stat.h>

#include <algorithm>
#include <ctime>
#include <memory>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "runtime/calls/builtin.h"
#include "runtime/values/string.h"
#include "text/ascii.h"

namespace shinku {

namespace {

constexpr int searches_before_listing = 8;
constexpr off_t most_folder_bytes = 64 << 10;
// Two changes closer together than this may leave the same time, on some file systems.
constexpr time_t seconds_to_settle = 3;

// Some file systems ignore case.
std::string folded(std::string_view name) {
  std::string result(name);
  for (char& byte : result) byte = static_cast<char>(ascii::to_lower(byte));
  return result;
}

class Listing {
 public:
  bool may_hold(const char* folder, std::string_view name) {
    if (searches_to_skip_ > 0) return searches_to_skip_-- > 0;
    struct stat status {};
    bool is_known = stat(folder, &status) == 0 && (version_of(status) == version_ || read(folder, status));
    if (!is_known) searches_to_skip_ = searches_before_listing * searches_before_listing;
    return !is_known || names_.contains(folded(name));
  }

 private:
  using Version = std::tuple<dev_t, ino_t, time_t, long>;
  static Version version_of(const struct stat& status) {
    return {status.st_dev, status.st_ino, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
  }

  bool read(const char* path, const struct stat& status) {
    if (status.st_ctime > time(nullptr) - seconds_to_settle || status.st_size > most_folder_bytes) return false;
    std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(path), closedir);
    if (!folder) return false;
    names_.clear();
    while (const dirent* entry = readdir(folder.get())) names_.insert(folded(entry->d_name));
    version_ = version_of(status);
    return true;
  }

  int searches_to_skip_ = searches_before_listing;
  Version version_;
  std::unordered_set<std::string> names_;
};

// False only if the folder surely has no such file. It judges by the first part of the name.
Value may_hold(String* folder, String* name) {
  Hold lock;
  static auto& listings = *new std::unordered_map<std::string, Listing>;
  std::string_view first = name->bytes().substr(0, name->bytes().find('/'));
  if (!is_ascii(first)) return Value::boolean(true);
  auto& [path, listing] = *listings.try_emplace(std::string(folder->bytes())).first;
  return Value::boolean(listing.may_hold(path.c_str(), first));
}

}  // namespace

BUILTINS { define_primitive("may_hold?", may_hold); }

}  // namespace shinku
