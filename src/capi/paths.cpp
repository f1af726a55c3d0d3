// The parts of paths, and the paths that match a pattern.
#include <algorithm>

#include "capi/api.h"
#include "ruby/encoding.h"

using namespace shinku;
using namespace shinku::capi;

char* rb_enc_path_next(const char* path, const char* end, rb_encoding* /*encoding*/) {
  return const_cast<char*>(std::find(path, end, '/'));
}
// Only Windows has drives.
char* rb_enc_path_skip_prefix(const char* path, const char* /*end*/, rb_encoding* /*encoding*/) {
  return const_cast<char*>(path);
}

// Before any slashes at its end, but for the root's.
char* rb_enc_path_end(const char* path, const char* end, rb_encoding* /*encoding*/) {
  while (end > path + 1 && end[-1] == '/') end--;
  return const_cast<char*>(end);
}

// The first of the last run of slashes that has a name after it.
char* rb_enc_path_last_separator(const char* path, const char* end, rb_encoding* /*encoding*/) {
  std::string_view text(path, end);
  size_t slash = text.substr(0, text.find_last_not_of('/') + 1).rfind('/');
  return slash == std::string_view::npos ? nullptr : const_cast<char*>(path + text.find_last_not_of('/', slash) + 1);
}

// The last name, and its lengths without and with its extension. The root's whole length is -1.
const char* ruby_enc_find_basename(const char* path, long* stem_length, long* length, rb_encoding* encoding) {
  const char* end = path + (length ? *length : static_cast<long>(strlen(path)));
  end = rb_enc_path_end(path, end, encoding);
  std::string_view text(path, end);
  bool is_root = text == "/";
  std::string_view name = is_root ? text : text.substr(text.rfind('/') + 1);
  size_t dot = name.rfind('.');
  bool has_extension = dot != std::string_view::npos && dot > name.find_first_not_of('.');
  if (stem_length) *stem_length = static_cast<long>(has_extension ? dot : name.size());
  if (length) *length = is_root ? -1 : static_cast<long>(name.size());
  return name.data();
}

const char* ruby_enc_find_extname(const char* path, long* length, rb_encoding* encoding) {
  long stem_length;
  long whole_length = length ? *length : static_cast<long>(strlen(path));
  const char* name = ruby_enc_find_basename(path, &stem_length, &whole_length, encoding);
  if (length) *length = std::max(whole_length - stem_length, 0L);
  return whole_length > stem_length ? name + stem_length : nullptr;
}

// One more than the index of the ending that it is found with, or zero.
int rb_find_file_ext(VALUE* feature, const char* const* endings) {
  for (int index = 0; endings[index]; index++) {
    VALUE path = rb_find_file(rb_str_plus(rb_get_path(*feature), text(endings[index])));
    if (!path.is_truthy()) continue;
    *feature = path;
    return index + 1;
  }
  return 0;
}

int ruby_brace_glob(const char* pattern, int flags, ruby_glob_func* visit, VALUE data) {
  for (Value path : as_array(call_method(rb_cDir, "glob", {text(pattern), Value::fixnum(flags)}))->elements()) {
    if (int answer = visit(path.as<String>()->c_string(), data, const_cast<OnigEncodingType*>(rb_enc_get(path))))
      return answer;
  }
  return 0;
}

// Braces are plain characters here.
int ruby_glob(const char* pattern, int flags, ruby_glob_func* visit, VALUE data) {
  return ruby_brace_glob(as_string(primitive("extension_escape_braces", {text(pattern)}))->c_string(), flags, visit,
                         data);
}

void rb_glob(const char* pattern, void (*visit)(const char*, VALUE, void*), VALUE data) {
  for (Value path : as_array(call_method(rb_cDir, "glob", {text(pattern)}))->elements())
    visit(path.as<String>()->c_string(), data, const_cast<OnigEncodingType*>(rb_enc_get(path)));
}
