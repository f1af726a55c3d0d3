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

int ruby_brace_glob(const char* pattern, int flags, ruby_glob_func* visit, VALUE data) {
  for (Value path : as_array(call_method(rb_cDir, "glob", {text(pattern), Value::fixnum(flags)}))->elements()) {
    if (int answer = visit(path.as<String>()->c_string(), data, const_cast<OnigEncodingType*>(rb_enc_get(path))))
      return answer;
  }
  return 0;
}

void rb_glob(const char* pattern, void (*visit)(const char*, VALUE, void*), VALUE data) {
  for (Value path : as_array(call_method(rb_cDir, "glob", {text(pattern)}))->elements())
    visit(path.as<String>()->c_string(), data, const_cast<OnigEncodingType*>(rb_enc_get(path)));
}
