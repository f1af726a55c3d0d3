// An HMAC in one call of the OpenSSL that the openssl extension has loaded. hmac.rb says why.
#include <dlfcn.h>

#include <climits>

#include "loader/extension.h"
#include "runtime/calls/builtin.h"
#include "runtime/values/string.h"

namespace shinku {
namespace {

constexpr size_t most_digest_bytes = 64;  // EVP_MAX_MD_SIZE

const void* (*digest_named)(const char* name);
char* (*authenticate)(const void* digest, const char* key, int key_size, const char* data, size_t data_size, char* code,
                      unsigned* code_size);
void (*clear_errors)();

template <class Function>
bool bind(Function*& function, const char* name) {
  function = reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
  return function != nullptr;
}

Value try_binding(Value) {
  return Value::boolean(bind(digest_named, "EVP_get_digestbyname") && bind(authenticate, "HMAC") &&
                        bind(clear_errors, "ERR_clear_error"));
}

// nil for whatever the extension would have to convert or refuse.
Value try_hmac(Value digest_name, Value key, Value data) {
  if (!digest_name.is<String>() || !key.is<String>() || !data.is<String>()) return Value::nil();
  std::string_view name = digest_name.as<String>()->bytes();
  std::string_view secret = key.as<String>()->bytes();
  std::string_view text = data.as<String>()->bytes();
  const void* digest = name.find('\0') == name.npos && secret.size() <= INT_MAX ? digest_named(name.data()) : nullptr;
  char code[most_digest_bytes];
  unsigned size = 0;
  if (digest && authenticate(digest, secret.data(), int(secret.size()), text.data(), text.size(), code, &size))
    return new_string({code, size}, EncodingId::binary);
  clear_errors();
  return Value::nil();
}

}  // namespace

EXTENSION("shinku/hmac") {
  define_primitive("try_binding_hmac", try_binding);
  define_primitive("try_hmac", try_hmac);
  return success;
}

}  // namespace shinku
