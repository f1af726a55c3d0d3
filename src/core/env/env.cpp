// The environment of the process.
#include <unistd.h>

#include "core/encoding/encoding.h"
#include "core/system/system_call.h"
#include "core/time/system.h"
#include "heap/world.h"
#include "runtime/values/array.h"

namespace shinku {

static String* environment_string(std::string_view bytes) {
  EncodingId locale = locale_encoding();
  String* string = new_string(bytes, locale == EncodingId::us_ascii && !is_ascii(bytes) ? EncodingId::binary : locale);
  if (std::optional<EncodingId> internal = default_internal_encoding())
    string = transcode_if_possible(string, *internal);
  string->freeze();
  return string;
}

static Result<const char*> checked(String* text, std::string_view role) {
  if (!is_ascii_compatible(text->encoding())) {
    return raise(classes.argument_error, "bad environment variable ", role,
                 ": ASCII incompatible encoding: ", encoding_name(text->encoding()));
  }
  if (text->bytes().find('\0') == std::string_view::npos) return text->c_string();
  return raise(classes.argument_error, "bad environment variable ", role, ": contains null byte");
}

static Value get(ToStr name) {
  const char* value = getenv(TRY(checked(name, "name")));
  return value ? environment_string(value) : Value::nil();
}

// The C library reads the environment with no lock, and in many places. Null removes the variable.
static bool change_variable(const char* name, const char* value) {
  take_lock();
  heap::StoppedWorld stopped;
  note_environment_change();
  return (value ? setenv(name, value, 1) : unsetenv(name)) == 0;
}

static Value set(ToStr name, Value value) {
  if (value.is_nil()) {
    change_variable(TRY(checked(name, "name")), nullptr);
    return value;
  }
  String* text = TRY(coerce_to_string(value));
  const char* key = TRY(checked(name, "name"));
  if (change_variable(key, TRY(checked(text, "value")))) return text;
  return raise_errno(errno, {"setenv(", name.value(), ")"});
}

static Value pairs(Value /*self*/) {
  // Converting the text may run Ruby, which may change the environment.
  Hold lock;
  Array* entries = new_array();
  for (char** entry = environ; entry && *entry; entry++) entries->push(new_string(*entry, EncodingId::binary));
  Array* result = new_array(entries->size());
  for (Value entry : entries->elements()) {
    std::string_view text = entry.as<String>()->bytes();
    size_t equals = text.find('=');
    if (equals == std::string_view::npos) continue;
    result->push(array_of(environment_string(text.substr(0, equals)), environment_string(text.substr(equals + 1))));
  }
  return result;
}

BUILTINS {
  define_primitive("getenv", get);
  define_primitive("setenv", set);
  define_primitive("environment_pairs", pairs);
}

}  // namespace shinku
