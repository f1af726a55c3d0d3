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
#include "runtime/values/array.h"
#include "runtime/values/string.h"
#include "system/packed_files.h"
#include "text/ascii.h"

namespace shinku {

namespace {

constexpr int searches_before_listing = 4;
constexpr int searches_before_retrying = 64;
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
  // A packed folder that is not writable never changes.
  explicit Listing(std::string_view path) {
    const packed::File* folder = packed::file_at(path);
    is_packed_ = folder && folder->is_folder() && !folder->is_writable();
    for (std::string_view rest = is_packed_ ? folder->contents() : ""; !rest.empty();) add(packed::take_name(rest));
  }

  bool may_hold(const char* folder, const std::string& folded_name) {
    if (is_packed_) return names_.contains(folded_name);
    if (searches_to_skip_ > 0) return searches_to_skip_-- > 0;
    struct stat status {};
    bool exists = stat(folder, &status) == 0;
    // The system knows no packed folder.
    if (!exists && errno == ENOENT && !packed::is_present()) return false;
    bool is_known = exists && (version_of(status) == version_ || read(folder, status));
    if (!is_known) searches_to_skip_ = searches_before_retrying;
    return !is_known || names_.contains(folded_name);
  }

 private:
  using Version = std::tuple<dev_t, ino_t, time_t, long>;
  static Version version_of(const struct stat& status) {
    return {status.st_dev, status.st_ino, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
  }

  void add(std::string_view name) {
    names_.insert(folded(name));
    if (name.ends_with(".rbc")) names_.insert(folded(name.substr(0, name.size() - 1)));
  }

  bool read(const char* path, const struct stat& status) {
    if (status.st_ctime > time(nullptr) - seconds_to_settle || status.st_size > most_folder_bytes) return false;
    std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(path), closedir);
    if (!folder) return false;
    names_.clear();
    while (const dirent* entry = readdir(folder.get())) add(entry->d_name);
    version_ = version_of(status);
    return true;
  }

  bool is_packed_;
  int searches_to_skip_ = searches_before_listing;
  Version version_;
  std::unordered_set<std::string> names_;
};

struct TextHash : std::hash<std::string_view> {
  using is_transparent = void;  // NOLINT(readability-identifier-naming)
};

// The index of the next folder that may have the file or its compiled form, or nil. It judges by the name's first part.
Value next_folder_for(String* name, Array* folders, ToInt start) {
  Hold lock;
  static auto& listings = *new std::unordered_map<std::string, Listing, TextHash, std::equal_to<>>;
  std::string first = folded(name->bytes().substr(0, name->bytes().find('/')));
  for (int64_t index = start; index < static_cast<int64_t>(folders->size()); index++) {
    std::string_view path = folders->at(index).as<String>()->bytes();
    auto known = listings.find(path);
    if (known == listings.end()) known = listings.try_emplace(std::string(path), path).first;
    if (!is_ascii(first) || known->second.may_hold(known->first.c_str(), first)) return Value::fixnum(index);
  }
  return Value::nil();
}

}  // namespace

BUILTINS { define_primitive("next_folder_for", next_folder_for); }

}  // namespace shinku
