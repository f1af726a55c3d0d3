// Dir.glob. It walks each folder once, carrying every part of the pattern that could still match below it.
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/encoding/encoding.h"
#include "core/file/wildcard.h"
#include "core/system/system_call.h"
#include "runtime/values/array.h"
#include "system/descriptors.h"
#include "system/file_calls.h"
#include "system/packed_paths.h"

namespace shinku {
namespace {

// What is left of a pattern. Absent once all of it has matched, and empty if only a folder will do.
using Remainder = std::optional<std::string_view>;

// The start of a remainder.
struct Step {
  enum Kind : uint8_t { plain, wild, choice } kind;
  bool recurses;  // "**/" came first.
  std::string_view name;
  Remainder rest;
};

struct FolderEntry {
  std::string name;
  unsigned char type;
};

// Negative if there is no such folder, or no way into it. A lack of descriptors must not pass for an empty folder.
Result<int> open_folder(int base, const char* path, int flags) {
  auto open_it = [&] { return result_or_errno(file_calls::openat(base, path, flags | O_DIRECTORY | O_CLOEXEC, 0)); };
  auto descriptor = static_cast<int>(with_free_descriptors(open_it).as_fixnum());
  if (lacks_descriptors(-descriptor)) return raise_errno(-descriptor, {std::string_view(path)});
  if (descriptor < 0) errno = -descriptor;
  return std::max(descriptor, -1);
}

struct Glob {
  int base;  // The descriptor that relative paths start from.
  int flags;
  bool sorts;
  EncodingId encoding;
  Array* results;
  std::string base_path;  // For a base under /.packed, which has no descriptor: its path and a slash.
  mutable std::vector<std::string> warnings;  // Of what could not be looked at.

  void note_failure(std::string_view action, std::string_view path) const {
    bool is_missing = errno == ENOENT || errno == ENOTDIR || errno == EBADF;  // The last, if the base did not open.
    if (is_missing || !is_warning_enabled(WarningLevel::verbose)) return;
    const char* reason = strerror(errno);
    if (path.size() > 1 && path.ends_with('/')) path.remove_suffix(1);
    warnings.push_back(std::string(action).append(path).append(": ").append(reason));
  }

  // Where the name that starts the pattern ends. A slash between braces or brackets does not end it.
  [[nodiscard]] size_t name_end(std::string_view pattern) const {
    size_t end = 0;
    for (int depth = 0; (end = find(pattern, depth > 0 ? "{}" : "{[/", end)) < pattern.size(); end++) {
      if (pattern[end] == '/') break;
      if (pattern[end] != '[') {
        depth += pattern[end] == '{' ? 1 : -1;
      } else if (size_t closing = find(pattern, "]{", end); closing < pattern.size() && pattern[closing] == ']') {
        end = closing;
      }
    }
    return end;
  }

  [[nodiscard]] std::string whole(const std::string& path) const {
    return path.starts_with('/') ? path : base_path + path;
  }

  [[nodiscard]] size_t find(std::string_view pattern, std::string_view characters, size_t start = 0) const {
    return wildcard::find_unescaped(pattern, characters, start, encoding, flags);
  }

  [[nodiscard]] Step first_step(std::string_view pattern) const {
    Step step{};
    while (pattern.starts_with("**/")) {
      step.recurses = true;
      pattern.remove_prefix(std::min(pattern.find_first_not_of('/', 2), pattern.size()));
    }
    size_t end = name_end(pattern);
    step.name = pattern.substr(0, end);
    if (end < pattern.size()) step.rest = pattern.substr(end + 1);
    step.kind = find(step.name, "{") < end ? Step::choice : find(step.name, "*?[") < end ? Step::wild : Step::plain;
    if (step.recurses && step.name.find('/') == std::string_view::npos) step.kind = Step::wild;
    return step;
  }

  [[nodiscard]] std::string unescaped(std::string_view name) const {
    if ((flags & wildcard::no_escape) != 0) return std::string(name);
    std::string result;
    for (size_t at = 0, size = 0; at < name.size(); at += size) {
      if (name[at] == '\\' && ++at == name.size()) break;
      size = char_length(name.begin() + at, name.end(), encoding);
      result.append(name, at, size);
    }
    return result;
  }

  // DT_UNKNOWN if there is no such file.
  [[nodiscard]] unsigned char type_of(const std::string& path, bool follows_links) const {
    struct statx facts;
    if (file_calls::statx(base, whole(path).c_str(), follows_links ? 0 : AT_SYMLINK_NOFOLLOW, STATX_TYPE, &facts) == 0)
      return IFTODT(facts.stx_mode);
    note_failure(follows_links ? "do_stat: " : "do_lstat: ", path);
    return DT_UNKNOWN;
  }

  Status list(const std::string& folder, std::vector<FolderEntry>& entries) const {
    std::string path = whole(folder.empty() ? "." : folder);
    if (auto file = base == AT_FDCWD || path.starts_with('/') ? packed::find(path) : std::nullopt) {
      if (!*file || !(*file)->is_folder()) return success;
      for (std::string& name : packed::names_in(*file)) entries.push_back({std::move(name), DT_UNKNOWN});
      return success;
    }
    int descriptor = TRY(open_folder(base, path.c_str(), O_RDONLY));
    DIR* stream = descriptor < 0 ? nullptr : fdopendir(descriptor);
    if (!stream) {
      note_failure("", folder);
      return success;
    }
    while (const dirent* entry = readdir(stream)) entries.push_back({entry->d_name, entry->d_type});
    closedir(stream);
    if (sorts)
      std::sort(entries.begin(), entries.end(),
                [](const auto& one, const auto& other) { return one.name < other.name; });
    return success;
  }

  void add(const std::string& path) const {
    results->push(
        new_string(path, encoding == EncodingId::us_ascii && !is_ascii(path) ? default_external_encoding() : encoding));
  }

  // The type is DT_UNKNOWN unless the file is known to exist.
  Status visit(const std::string& path, unsigned char type, std::vector<Remainder> remainders, bool is_below_wildcard) {
    if (std::erase(remainders, std::nullopt) > 0 && (type != DT_UNKNOWN || type_of(path, false) != DT_UNKNOWN))
      add(path);
    if (remainders.empty() || (type != DT_DIR && type != DT_LNK && type != DT_UNKNOWN)) return success;
    return search(path + "/", remainders, is_below_wildcard);
  }

  // The folder is empty or ends in a slash.
  Status search(const std::string& folder, const std::vector<Remainder>& remainders, bool is_below_wildcard) {
    TRY(poll());
    std::vector<std::pair<Remainder, Step>> wild_steps;
    bool wants_folder = false;
    for (Remainder remainder : remainders) {
      Step step = first_step(*remainder);
      bool is_end = step.name.empty() && !step.rest;
      if (is_end && !std::exchange(wants_folder, true) && !folder.empty() && type_of(folder, true) == DT_DIR)
        add(folder);
      if (step.kind == Step::choice) {
        for (const std::string& choice : wildcard::expand_braces(*remainder, encoding, flags)) {
          TRY(search(folder, {choice}, is_below_wildcard));
        }
      } else if (step.kind == Step::wild) {
        wild_steps.emplace_back(remainder, step);
      } else if (!is_end) {
        TRY(visit(folder + unescaped(step.name), DT_UNKNOWN, {step.rest}, is_below_wildcard));
      }
    }
    if (wild_steps.empty()) return success;
    std::vector<FolderEntry> entries;
    TRY(list(folder, entries));
    for (auto& [name, type] : entries) {
      if (name == ".." || (name == "." && is_below_wildcard)) continue;
      std::string path = folder + name;
      if (type == DT_UNKNOWN) type = type_of(path, false);
      bool may_recurse = type == DT_DIR && name != "." && (name[0] != '.' || (flags & wildcard::dot_match) != 0);
      std::vector<Remainder> next;
      auto keep = [&](Remainder remainder) {
        if (std::find(next.begin(), next.end(), remainder) == next.end()) next.push_back(remainder);
      };
      for (const auto& [remainder, step] : wild_steps) {
        if (step.recurses && may_recurse) keep(remainder);
        if (step.recurses && name == "." && (flags & wildcard::dot_match) == 0) continue;
        if (wildcard::matches(step.name, name, encoding, flags | (step.recurses ? wildcard::braces : 0)))
          keep(step.rest);
      }
      TRY(visit(path, type, std::move(next), true));
    }
    return success;
  }
};

}  // namespace

// The base is a Dir's descriptor, a path or nil.
static Value glob(String* pattern, ToInt flags, Value base, Value sorts) {
  constexpr int usable_flags = wildcard::no_escape | wildcard::dot_match;
  Glob glob{AT_FDCWD, static_cast<int>(flags & usable_flags), sorts.is_truthy(), pattern->encoding(), new_array()};
  bool opens_base = base.is<String>() && !pattern->bytes().starts_with('/');
  if (base.is_fixnum()) glob.base = static_cast<int>(base.as_fixnum());
  if (opens_base && packed::Place(base.as<String>()->c_string()).is_ours()) {
    glob.base_path.append(base.as<String>()->bytes()).append("/");
  } else if (opens_base) {
    glob.base = TRY(open_folder(AT_FDCWD, base.as<String>()->c_string(), O_PATH));
  }
  // A folder's name for itself is "/" when paths start from a base.
  if (!base.is_nil() && glob.base >= 0 && pattern->bytes() == "**/") glob.add("/");
  Status status = glob.search("", {pattern->bytes()}, false);
  if (opens_base && glob.base >= 0) close(glob.base);
  TRY(status);
  for (const std::string& text : glob.warnings) TRY(warn(WarningLevel::verbose, {new_string(text, glob.encoding)}));
  return glob.results;
}

BUILTINS { define_primitive("glob", glob); }

}  // namespace shinku
