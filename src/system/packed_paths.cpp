#include "system/packed_paths.h"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>

#include "system/path_text.h"

namespace shinku::packed {
namespace {

constexpr std::string_view app = "/.packed/app";

std::atomic<const File*> entered;

std::string& working_path() {
  static auto* path = new std::string;
  return *path;
}

bool lies_in(std::string_view folder, std::string_view path) {
  return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

std::string_view folder_of(std::string_view path) { return path.substr(0, path.rfind('/')); }
bool can_write(const File* file) { return file->is_writable() && !working_folder().empty(); }
std::string writable_path_of(std::string_view path) {
  return std::string(working_folder()).append(path.substr(app.size()));
}

const char* refuse(int error) {
  errno = error;
  return nullptr;
}

// Gives a packed folder its counterpart in the working folder.
bool make_folder(std::string_view path) {
  std::string real = writable_path_of(path);
  if (path == app || access(real.c_str(), F_OK) == 0) return true;
  return make_folder(folder_of(path)) && (mkdir(real.c_str(), ACCESSPERMS) == 0 || errno == EEXIST);
}

// The copy appears whole, and never in place of one that another process has made and changed meanwhile.
bool copy_out(const File* file, const std::string& path) {
  std::string draft = path + "." + std::to_string(gettid()) + ".tmp";
  mode_t permissions = (file->mode & S_IXUSR) != 0 ? ACCESSPERMS : DEFFILEMODE;
  int descriptor = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions);
  if (descriptor < 0) return false;
  bool is_there = file->write_to(descriptor) && (link(draft.c_str(), path.c_str()) == 0 || errno == EEXIST ||
                                                 rename(draft.c_str(), path.c_str()) == 0);
  int error = errno;
  close(descriptor);
  unlink(draft.c_str());
  errno = error;
  return is_there;
}

int note_entering(const File* folder, int result) {
  if (result == 0) entered = folder;
  return result;
}

}  // namespace

void Place::resolve(std::string_view path) {
  const File* base = path.starts_with('/') ? nullptr : entered_folder();
  if (path.empty() || (!base && (!path.starts_with('/') || path.find(root) == std::string_view::npos))) return;
  std::string whole = without_dots(base ? std::string(base->path()).append("/").append(path) : path);
  if (!lies_in(base && can_write(base) ? app : root, whole)) return;
  is_ours_ = true;
  system_path_ = nullptr;
  error_ = ENOENT;
  if ((file_ = file_at(whole))) {
    if (!file_->is_folder() && path.ends_with('/')) {
      file_ = nullptr;
      error_ = ENOTDIR;
    }
    if (!file_ || !can_write(file_)) return;
    writable_path_ = writable_path_of(whole);
    if (!file_->is_folder() && access(writable_path_.c_str(), F_OK) == 0) system_path_ = writable_path_.c_str();
  } else if (lies_in(app, whole)) {
    const File* above = nullptr;
    for (std::string_view rest = whole; !above && rest != app;) above = file_at(rest = folder_of(rest));
    if (!above || !above->is_folder() || !can_write(above)) return;
    folder_above_ = above;
    writable_path_ = writable_path_of(whole).append(path.ends_with('/') ? "/" : "");
    system_path_ = writable_path_.c_str();
  }
}

const File* Place::file() const {
  if (!file_) errno = error_;
  return file_;
}

const char* Place::to_create() const { return file_ ? refuse(EEXIST) : to_replace(); }

const char* Place::to_replace() const {
  if (!is_ours_) return system_path_;
  if (writable_path_.empty()) return refuse(EROFS);
  if (file_ && file_->is_folder()) return refuse(EISDIR);
  return make_folder(file_ ? folder_of(file_->path()) : folder_above_->path()) ? writable_path_.c_str() : nullptr;
}

const char* Place::to_modify() const {
  if (system_path_) return system_path_;
  if (writable_path_.empty()) return refuse(file_ ? EROFS : error_);
  bool is_there = file_->is_folder() ? make_folder(file_->path()) : to_replace() && copy_out(file_, writable_path_);
  return is_there ? writable_path_.c_str() : nullptr;
}

const char* Place::to_remove() const { return system_path_ ? system_path_ : refuse(file_ ? EROFS : error_); }

std::optional<const File*> find(std::string_view path) {
  if (!is_present()) return std::nullopt;
  std::string text(path);
  Place place(text.c_str());
  return place.system_path() ? std::nullopt : std::optional(place.file());
}

std::vector<std::string> names_in(const File* folder) {
  std::vector<std::string> names;
  for (std::string_view rest = folder->contents(); !rest.empty();) names.emplace_back(take_name(rest));
  DIR* stream = can_write(folder) ? opendir(writable_path_of(folder->path()).c_str()) : nullptr;
  if (!stream) return names;
  while (const dirent* entry = readdir(stream)) names.emplace_back(entry->d_name);
  closedir(stream);
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

std::optional<std::string> packed_name_of(std::string_view real_path) {
  std::string_view folder = working_folder() == "/" ? std::string_view() : working_folder();
  if (!lies_in(folder, real_path)) return std::nullopt;
  std::string name = std::string(app).append(real_path.substr(folder.size()));
  return Place(name.c_str()).system_path() ? std::optional(name) : std::nullopt;
}

const std::string& working_folder() { return working_path(); }
void set_working_folder(std::string_view path) { working_path() = path; }
const File* entered_folder() { return entered; }

// Nothing can be changed in the second, so a relative path that goes to the system does no harm.
std::string stand_in_for(const File* folder) {
  return can_write(folder) && make_folder(folder->path()) ? writable_path_of(folder->path()) : "/proc/self/fdinfo";
}

int enter_folder(const char* path) {
  Place place(path);
  if (place.system_path()) return note_entering(nullptr, chdir(place.system_path()));
  const File* folder = place.file();
  if (folder && folder->is_folder()) return note_entering(folder, chdir(stand_in_for(folder).c_str()));
  if (folder) errno = ENOTDIR;
  return -1;
}

int enter_open_folder(int descriptor) { return note_entering(nullptr, fchdir(descriptor)); }

}  // namespace shinku::packed
