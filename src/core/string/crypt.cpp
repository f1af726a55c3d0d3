// String#crypt, through the system's libcrypt, which is loaded at the first call.
#include <dlfcn.h>

#include <cerrno>
#include <mutex>
#include <string>

#include "core/encoding/encoding.h"
#include "runtime/calls/builtin.h"

namespace shinku {

using CryptFunction = char* (*)(const char* phrase, const char* salt);

static CryptFunction load_crypt() {
  void* library = dlopen("libcrypt.so.1", RTLD_NOW);
  if (!library) library = dlopen("libcrypt.so.2", RTLD_NOW);
  return library ? reinterpret_cast<CryptFunction>(dlsym(library, "crypt")) : nullptr;
}

// Empty if it fails. The library's result lies in a static buffer.
static std::string run_exclusively(CryptFunction function, const char* phrase, const char* salt) {
  static std::mutex mutex;
  std::lock_guard lock(mutex);
  const char* hashed = function(phrase, salt);
  return hashed && hashed[0] != '*' ? hashed : "";
}

static Value string_crypt(String* self, ToStr salt) {
  for (String* string : {self, salt.pointer}) {
    if (min_char_length(string->encoding()) == 1) continue;
    return raise(classes.argument_error, "wide char encoding: ", encoding_name(string->encoding()));
  }
  if (salt->size() < 2 || salt->bytes().find('\0') < 2) {
    return raise(classes.argument_error, "salt too short (need >=2 bytes)");
  }
  if (self->bytes().find('\0') != std::string_view::npos)
    return raise(classes.argument_error, "string contains null byte");
  static const CryptFunction function = load_crypt();
  if (!function) return raise(classes.not_implemented_error, "crypt() function is unimplemented on this machine");
  std::string hashed = run_exclusively(function, self->c_string(), salt->c_string());
  if (hashed.empty()) return raise_errno(EINVAL, {std::string_view("crypt")});
  return new_string(hashed, EncodingId::binary);
}

BUILTINS { define_method(classes.string, "crypt", string_crypt); }

}  // namespace shinku
