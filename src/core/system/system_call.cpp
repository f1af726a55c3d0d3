#include "core/system/system_call.h"

#include <fcntl.h>
#include <grp.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "core/encoding/encoding.h"
#include "runtime/calls/call.h"
#include "runtime/modules/variables.h"
#include "system/file_calls.h"

namespace shinku {

static bool has_null_byte(String* string) { return string->bytes().find('\0') != std::string_view::npos; }

Result<const char*> to_c_string(Value value) {
  String* string = TRY(coerce_to_string(value));
  if (has_null_byte(string)) return raise(classes.argument_error, "string contains null byte");
  return string->c_string();
}

Result<String*> coerce_to_path(Value value) {
  if (!value.is<String>()) {
    Value converted = TRY(call_if_possible(value, "to_path"_sym));
    if (!converted.is_undefined()) value = converted;
  }
  String* path = TRY(coerce_to_string(value));
  if (!is_ascii_compatible(path->encoding())) {
    return raise(classes.compatibility_error, "incompatible character encoding: ", encoding_name(path->encoding()));
  }
  if (has_null_byte(path)) return raise(classes.argument_error, "path name contains null byte");
  // Names come from the system in the internal encoding, so they go back in the external one.
  if (default_internal_encoding() && !path->is_ascii() && path->encoding() != EncodingId::binary &&
      path->encoding() != EncodingId::us_ascii) {
    path = transcode_if_possible(path, default_external_encoding());
  }
  return copy_string(path);
}

String* new_external_string(std::string_view bytes) {
  EncodingId encoding = default_external_encoding();
  return new_string(bytes, encoding == EncodingId::us_ascii && !is_ascii(bytes) ? EncodingId::binary : encoding);
}

void define_constants(Module* module, std::initializer_list<NamedNumber> constants) {
  for (auto [name, number] : constants) define_constant(module, name, new_integer(number));
}

Global* define_variable(std::string_view name, Global::Setter setter, Value value) {
  Global* global = define_global(name, nullptr, setter);
  global->value.set(global, value);
  return global;
}

static Value path(Value value) { return TRY(coerce_to_path(value)); }

static Value c_string(ToStr string) {
  TRY(to_c_string(string.value()));
  return string.value();
}

static Value c_int(ToInt number) {
  if (number == static_cast<int>(number)) return Value::fixnum(number);
  return raise(classes.range_error, "integer ", number.value, number < 0 ? " too small" : " too big",
               " to convert to 'int'");
}

// As in C, a negative int stands for a large number.
static Value c_unsigned(ToInt number) {
  if (number >= INT32_MIN && number <= UINT32_MAX) return Value::fixnum(static_cast<uint32_t>(number));
  return raise(classes.range_error, "integer ", number.value, number < 0 ? " too small" : " too big",
               " to convert to 'unsigned int'");
}

// A String stands for the address of its bytes, which the call may change.
static Value any_system_call(Value /*self*/, Rest arguments) {
  TRY(warn(WarningLevel::verbose,
           {"We plan to remove a syscall function at future release. DL(Fiddle) provides safer alternative."}));
  long words[8]{};
  if (arguments.empty() || arguments.size() > std::size(words)) {
    return raise(classes.argument_error, "too ", arguments.empty() ? "few" : "many", " arguments for syscall");
  }
  for (size_t index = 0; index < arguments.size(); index++) {
    String* text = index == 0 ? nullptr : TRY(try_coerce_to_string(arguments[index]));
    if (!text) {
      words[index] = TRY(coerce_to_int(arguments[index]));
      continue;
    }
    TRY(check_mutable(text));
    text->append({"\0", 1});  // The NUL stays behind the end, for calls that take a C string.
    text->resize(text->size() - 1);
    words[index] = reinterpret_cast<long>(text->writable_bytes());
  }
  long result =
      TRY(run_blocking([&] { return syscall(words[0], words[1], words[2], words[3], words[4], words[5], words[6]); }));
  return result == -1 ? raise_errno(errno, {"syscall"}) : new_integer(result);
}

#define FILE_CALL(name) define_primitive("posix_" #name, system_call_detail::Wrapper<&file_calls::name>::builtin())

BUILTINS {
  define_module_function(classes.kernel, "syscall", any_system_call);
  define_primitive("c_unsigned", c_unsigned);
  define_primitive("path", path);
  define_primitive("c_string", c_string);
  define_primitive("c_int", c_int);
  SYSTEM_CALL(access);
  FILE_CALL(chmod);
  FILE_CALL(chown);
  SYSTEM_CALL(chroot);
  SYSTEM_CALL(close);
  SYSTEM_CALL(dup2);
  SYSTEM_CALL(eaccess);
  SYSTEM_CALL(fchmod);
  SYSTEM_CALL(fchown);
  SYSTEM_CALL(ftruncate);
  SYSTEM_CALL(getegid);
  SYSTEM_CALL(geteuid);
  SYSTEM_CALL(getgid);
  SYSTEM_CALL(getpgid);
  SYSTEM_CALL(getppid);
  SYSTEM_CALL(getsid);
  SYSTEM_CALL(getuid);
  SYSTEM_CALL(initgroups);
  SYSTEM_CALL(isatty);
  SYSTEM_CALL(kill);
  FILE_CALL(lchmod);
  FILE_CALL(lchown);
  FILE_CALL(link);
  SYSTEM_CALL(lseek);
  FILE_CALL(mkdir);
  FILE_CALL(mkfifo);
  SYSTEM_CALL(posix_fadvise);
  FILE_CALL(rename);
  FILE_CALL(rmdir);
  SYSTEM_CALL(setegid);
  SYSTEM_CALL(seteuid);
  SYSTEM_CALL(setgid);
  SYSTEM_CALL(setpgid);
  SYSTEM_CALL(setregid);
  SYSTEM_CALL(setresgid);
  SYSTEM_CALL(setresuid);
  SYSTEM_CALL(setreuid);
  SYSTEM_CALL(setsid);
  SYSTEM_CALL(setuid);
  FILE_CALL(symlink);
  SYSTEM_CALL(sysconf);
  FILE_CALL(truncate);
  SYSTEM_CALL(umask);
  FILE_CALL(unlink);
}

}  // namespace shinku
