// The operations on Strings that core methods do.
#include <algorithm>

#include "capi/api.h"
#include "core/encoding/encoding.h"
#include "runtime/values/hash.h"
#include "text/ascii.h"

using namespace shinku;
using namespace shinku::capi;

static VALUE apply(const char* name, Value string, List arguments = {}) {
  return call_core(classes.string, name, string, arguments);
}

VALUE rb_str_concat(VALUE string, VALUE other) {
  return other.is<String>() ? rb_str_append(string, other) : apply("<<", string, {other});
}
VALUE rb_str_replace(VALUE string, VALUE other) { return apply("replace", string, {other}); }
void rb_str_shared_replace(VALUE string, VALUE other) { rb_str_replace(string, other); }
void rb_str_update(VALUE string, long start, long count, VALUE replacement) {
  apply("[]=", string, {rb_int2inum(start), rb_int2inum(count), replacement});
}
VALUE rb_str_plus(VALUE string, VALUE other) { return apply("+", string, {other}); }
VALUE rb_str_times(VALUE string, VALUE count) { return apply("*", string, {count}); }
VALUE rb_str_substr(VALUE string, long start, long count) {
  return apply("[]", string, {rb_int2inum(start), rb_int2inum(count)});
}
VALUE rb_str_length(VALUE string) { return apply("length", string); }
long rb_str_strlen(VALUE string) { return rb_str_length(string).as_fixnum(); }
VALUE rb_str_split(VALUE string, const char* separator) {
  return apply("split", rb_str_to_str(string), {text(separator)});
}
VALUE rb_str_succ(VALUE string) { return apply("succ", string); }
VALUE rb_str_ellipsize(VALUE string, long length) {
  return primitive("extension_ellipsize", {string, rb_int2inum(length)});
}
VALUE rb_str_inspect(VALUE string) { return apply("inspect", string); }
VALUE rb_str_dump(VALUE string) { return apply("dump", string); }
VALUE rb_str_equal(VALUE string, VALUE other) {
  return other.is<String>() ? boolean(strings_equal(as_string(string), other.as<String>()))
                            : apply("==", string, {other});
}
int rb_str_cmp(VALUE string, VALUE other) {
  return static_cast<int>(apply("<=>", string, {as_string(other)}).as_fixnum());
}
int rb_str_comparable(VALUE string, VALUE other) { return strings_comparable(as_string(string), as_string(other)); }
st_index_t rb_str_hash(VALUE string) { return builtin_hash(as_string(string)).as_fixnum(); }
int rb_str_hash_cmp(VALUE string, VALUE other) { return !strings_equal(as_string(string), as_string(other)); }
VALUE rb_str_scrub(VALUE string, VALUE replacement) {
  return as_string(string)->code_range() == CodeRange::broken ? apply("scrub", string, {replacement}) : nil;
}
void rb_must_asciicompat(VALUE string) { ok(check_ascii_compatible(as_string(rb_str_to_str(string))->encoding())); }

long rb_str_offset(VALUE value, long index) {
  String* string = as_string(value);
  return static_cast<long>(byte_offset_of_char(string->bytes(), index, string->encoding(), string->code_range()));
}

long rb_str_sublen(VALUE value, long byte_offset) {
  String* string = as_string(value);
  return byte_offset < 0 ? byte_offset
                         : static_cast<long>(count_chars(string->bytes().substr(0, byte_offset), string->encoding()));
}

// count goes in as characters and comes out as bytes.
char* rb_str_subpos(VALUE string, long start, long* count) {
  long size = rb_str_strlen(string);
  if (start < 0) start += size;
  if (*count < 0 || start < 0 || start > size) return nullptr;
  long offset = rb_str_offset(string, start);
  *count = rb_str_offset(string, start + std::min(*count, size - start)) - offset;
  return as_string(string)->data + offset;
}

VALUE rb_f_sprintf(int argc, const VALUE* argv) {
  return call_core(classes.kernel, "sprintf", main_object, values_of(argc, argv));
}
VALUE rb_str_format(int argc, const VALUE* argv, VALUE format) {
  return apply("%", rb_str_to_str(format), {rb_ary_new_from_values(argc, argv)});
}

int rb_uv_to_utf8(char* bytes, unsigned long code) {
  if (code > INT32_MAX) fail(classes.range_error, "pack(U): value out of range");
  String* packed =
      call_core(classes.array, "pack", rb_ary_new_from_args(1, rb_uint2inum(code)), {text("U")}).as<String>();
  return static_cast<int>(packed->bytes().copy(bytes, packed->size()));
}

int rb_memcicmp(const void* left, const void* right, long length) {
  for (long index = 0; index < length; index++) {
    auto at = [&](const void* bytes) {
      return static_cast<int>(ascii::to_lower(static_cast<const uint8_t*>(bytes)[index]));
    };
    if (at(left) != at(right)) return at(left) - at(right);
  }
  return 0;
}
