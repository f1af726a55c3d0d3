// Taking file names apart and putting them together. No encoding that a path may have uses the byte "/" otherwise.

#include <fcntl.h>
#include <linux/openat2.h>
#include <pwd.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <climits>
#include <string>

#include "core/encoding/encoding.h"
#include "core/system/system_call.h"
#include "runtime/objects/recursion.h"
#include "runtime/values/array.h"
#include "system/file_calls.h"
#include "system/packed_paths.h"
#include "system/path_text.h"

namespace shinku {

static constexpr size_t absent = std::string_view::npos;

static std::string_view without_last_slashes(std::string_view path) {
  return path.substr(0, path.find_last_not_of('/') + 1);
}

static std::string_view last_name(std::string_view path) {
  path = without_last_slashes(path);
  return path.substr(path.rfind('/') + 1);
}

// Dots at the start do not begin an extension.
static size_t extension_start(std::string_view name) {
  size_t dot = name.rfind('.');
  return dot != absent && dot > name.find_first_not_of('.') ? dot : name.size();
}

static Value base_name(Value /*self*/, ToPath path, Optional<ToStr> suffix) {
  std::string_view name = last_name(path->bytes());
  if (suffix) TRY(check_ascii_compatible((*suffix)->encoding()));
  if (suffix) TRY(to_c_string(suffix->value()));
  if (name.empty()) return new_string(path->bytes().substr(0, 1), path->encoding());
  if (suffix && compatible_encoding(path, *suffix)) {
    std::string_view ending = (*suffix)->bytes();
    size_t end = ending == ".*"                           ? extension_start(name)
                 : ending.size() == 2 && ending[1] == '*' ? name.rfind(ending[0])
                 : name.ends_with(ending)                 ? name.size() - ending.size()
                                                          : absent;
    if (end != absent && end > 0 && is_char_boundary(name, end, path->encoding())) name = name.substr(0, end);
  }
  return new_string(name, path->encoding());
}

static Value dirname(Value /*self*/, ToPath path, Optional<ToInt> levels) {
  int64_t count = levels ? levels->value : 1;
  if (count < 0) return raise(classes.argument_error, "negative level: ", count);
  size_t slashes = leading_slash_count(path->bytes());
  std::string_view rest = path->bytes().substr(slashes);
  for (; count > 0 && !rest.empty(); count--) {
    rest = without_last_slashes(rest);
    rest = without_last_slashes(rest.substr(0, rest.rfind('/') + 1));
  }
  if (slashes > 0) return new_string(path->bytes().substr(slashes - 1, rest.size() + 1), path->encoding());
  return new_string(rest.empty() ? "." : rest, path->encoding());
}

static Value extname(Value /*self*/, ToPath path) {
  std::string_view name = last_name(path->bytes());
  return new_string(name.substr(extension_start(name)), path->encoding());
}

static Result<String*> join_parts(Array* parts);

static Result<String*> join_part(Value part) {
  if (part.is<String>() && is_ascii_compatible(part.as<String>()->encoding())) TRY(to_c_string(part));
  auto* array = part.try_as<Array>();
  if (!array) return coerce_to_path(part);
  RecursionGuard guard("File.join"_sym, array);
  if (guard.is_recursive()) return raise(classes.argument_error, "recursive array");
  TRY(check_stack());
  return join_parts(array);
}

// It asks for the parts at each step, as a conversion may change them.
template <class Parts>
static Result<String*> join_all(Parts parts) {
  if (parts().empty()) return new_string("", EncodingId::binary);
  String* result = TRY(join_part(parts()[0]));
  for (size_t index = 1; index < parts().size(); index++) {
    String* name = TRY(join_part(parts()[index]));
    if (name->bytes().starts_with('/')) {
      result->resize(without_last_slashes(result->bytes()).size());
    } else if (!result->bytes().ends_with('/')) {
      result->append("/");
    }
    TRY(append_string(result, name));
  }
  return result;
}

static Result<String*> join_parts(Array* parts) {
  return join_all([parts] { return parts->elements(); });
}

static Value join(Value /*self*/, Rest parts) {
  return TRY(join_all([parts] { return Values(parts); }));
}

static Result<String*> current_folder() {
  char* folder = file_calls::getcwd(nullptr, 0);
  if (!folder) return raise_errno(errno, {"getcwd"});
  String* result = new_external_string(folder);
  free(folder);
  return result;
}

static Result<String*> home_folder(std::string_view user) {
  if (const char* home = getenv("HOME"); home && user.empty()) return new_external_string(home);
  take_lock();  // The C library reuses the entry.
  if (const passwd* entry = user.empty() ? getpwuid(getuid()) : getpwnam(std::string(user).c_str())) {
    return new_external_string(entry->pw_dir);
  }
  if (user.empty()) return raise(classes.argument_error, "couldn't find HOME for uid '", getuid(), "'");
  return raise(classes.argument_error, "user ", user, " doesn't exist");
}

// The base is a path, or nil for the current folder.
static Result<String*> expand_path(String* path, Value base, bool expands_tilde) {
  std::string_view name = path->bytes();
  if (name.starts_with('/')) return new_string(without_dots(name), path->encoding());
  String* folder = nullptr;
  EncodingId encoding = path->encoding();
  if (expands_tilde && name.starts_with('~')) {
    std::string_view user = name.substr(0, name.find('/')).substr(1);
    folder = TRY(home_folder(user));
    if (!folder->bytes().starts_with('/')) {
      return raise(classes.argument_error, "non-absolute home", user.empty() ? "" : " of ", user);
    }
    name.remove_prefix(user.size() + 1);
    if (path->is_ascii()) encoding = folder->encoding();
  } else if (base.is_nil()) {
    folder = TRY(current_folder());
  } else {
    folder = TRY(expand_path(TRY(coerce_to_path(base)), Value::nil(), expands_tilde));
  }
  if (!folder->is_ascii()) encoding = TRY(check_compatible(folder, path));
  std::string whole(folder->bytes());
  return new_string(
      without_dots(whole.append(whole.ends_with('/') ? "" : "/").append(name.substr(leading_slash_count(name)))),
      encoding);
}

template <bool ExpandsTilde>
static Value expand(Value /*self*/, ToPath path, Optional<Value> base) {
  return TRY(expand_path(path, base.value_or(Value::nil()), ExpandsTilde));
}

static Value working_folder(Value /*self*/) { return TRY(current_folder()); }
static Value home_of(ToStr user) { return TRY(home_folder(TRY(to_c_string(user.value())))); }

// The kernel can tell in one call, where realpath makes one for each part of the path.
static bool is_surely_real(String* path) {
  std::string_view name = path->bytes();
  if (!name.starts_with('/') || name.ends_with('/') || name.find("//") != absent || without_dots(name) != name)
    return false;
  open_how how{.flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_NO_SYMLINKS};
  long descriptor = syscall(SYS_openat2, AT_FDCWD, path->c_string(), &how, sizeof how);
  return descriptor >= 0 && close(static_cast<int>(descriptor)) == 0;
}

// These two return minus errno if they fail.
static Value resolve_path(String* path) {
  if (!packed::Place(path->c_string()).is_ours() && is_surely_real(path)) return copy_string(path);
  char real[PATH_MAX];
  if (!file_calls::realpath(path->c_string(), real)) return result_or_errno(-1);
  return new_string(real, path->is_ascii() && !is_ascii(real) ? default_external_encoding() : path->encoding());
}

static Value read_link(String* path) {
  char target[PATH_MAX];
  ssize_t size = file_calls::readlink(path->c_string(), target, sizeof target);
  return size < 0 ? result_or_errno(-1) : new_external_string({target, static_cast<size_t>(size)});
}

BUILTINS {
  define_singleton_method(classes.file, "basename", base_name);
  define_singleton_method(classes.file, "dirname", dirname);
  define_singleton_method(classes.file, "extname", extname);
  define_singleton_method(classes.file, "join", join);
  define_singleton_method(classes.file, "expand_path", expand<true>);
  define_singleton_method(classes.file, "absolute_path", expand<false>);
  define_primitive("current_folder", working_folder);
  define_primitive("home_folder", home_of);
  define_primitive("resolve_path", resolve_path);
  define_primitive("read_link", read_link);
}

}  // namespace shinku
