// Making Strings, and reaching their bytes.
#include "capi/api.h"
#include "core/encoding/encoding.h"
#include "ruby/encoding.h"
#include "runtime/objects/coerce.h"
#include "runtime/values/exposed_string.h"

using namespace shinku;
using namespace shinku::capi;

namespace {

size_t checked_size(long size) {
  if (size < 0) fail(classes.argument_error, "negative string size (or size too big)");
  ok(check_string_size(size));
  return size;
}

long length_of(const char* text) {
  if (!text) fail(classes.argument_error, "NULL pointer given");
  return static_cast<long>(strlen(text));
}

// With no bytes given, they are zero.
String* make(const char* bytes, long length, EncodingId encoding) {
  size_t size = checked_size(length);
  if (bytes && min_char_length(encoding) == 1) return new_string({bytes, size}, encoding);
  String* string = new_blank_string(size + min_char_length(encoding) - 1, encoding);
  string->length = size;
  if (bytes) memcpy(string->data, bytes, size);
  return string;
}

EncodingId id_of(rb_encoding* encoding) { return static_cast<EncodingId>(rb_enc_to_index(encoding)); }
String* changing(Value string) { return modifiable(as_string(string)); }

bool has_null_character(String* string) {
  std::string_view bytes = string->bytes();
  auto width = static_cast<size_t>(min_char_length(string->encoding()));
  if (width == 1) return bytes.find('\0') != std::string_view::npos;
  for (size_t offset = 0; offset + width <= bytes.size(); offset += width) {
    if (memcmp(bytes.data() + offset, "\0\0\0", width) == 0) return true;
  }
  return false;
}

VALUE set_locked(VALUE value, bool is_locked) {
  String* string = as_string(value);
  if (string->is_frozen()) rb_error_frozen_object(string);
  claim(string, Access::write);
  if (string->has(String::locked_flag) == is_locked) {
    fail(classes.runtime_error,
         is_locked ? "temporal locking already locked string" : "temporal unlocking already unlocked string");
  }
  string->set_flag(String::locked_flag, is_locked);
  string->set_mark(String::chilled_mark, is_locked);
  return string;
}

}  // namespace

VALUE rb_enc_str_new(const char* bytes, long length, rb_encoding* encoding) {
  return make(bytes, length, id_of(encoding));
}
VALUE rb_enc_str_new_static(const char* bytes, long length, rb_encoding* encoding) {
  return rb_enc_str_new(bytes, length, encoding);
}
VALUE rb_enc_str_new_cstr(const char* text, rb_encoding* encoding) {
  if (min_char_length(id_of(encoding)) > 1) fail(classes.argument_error, "wchar encoding given");
  return rb_enc_str_new(text, length_of(text), encoding);
}
VALUE rb_str_new(const char* bytes, long length) { return make(bytes, length, EncodingId::binary); }
VALUE rb_str_new_cstr(const char* text) { return rb_str_new(text, length_of(text)); }
VALUE rb_usascii_str_new(const char* bytes, long length) { return make(bytes, length, EncodingId::us_ascii); }
VALUE rb_usascii_str_new_cstr(const char* text) { return rb_usascii_str_new(text, length_of(text)); }
VALUE rb_utf8_str_new(const char* bytes, long length) { return make(bytes, length, EncodingId::utf_8); }
VALUE rb_utf8_str_new_cstr(const char* text) { return rb_utf8_str_new(text, length_of(text)); }

VALUE rb_external_str_new_with_enc(const char* bytes, long length, rb_encoding* encoding) {
  String* string = make(bytes, length, id_of(encoding));
  if (string->encoding() == EncodingId::us_ascii && !string->is_ascii()) string->set_encoding(EncodingId::binary);
  std::optional<EncodingId> internal = default_internal_encoding();
  return internal && string->encoding() != EncodingId::binary ? transcode_if_possible(string, *internal) : string;
}
VALUE rb_external_str_new(const char* bytes, long length) {
  return rb_external_str_new_with_enc(bytes, length, rb_default_external_encoding());
}
VALUE rb_external_str_new_cstr(const char* text) { return rb_external_str_new(text, length_of(text)); }
VALUE rb_locale_str_new(const char* bytes, long length) {
  return rb_external_str_new_with_enc(bytes, length, rb_locale_encoding());
}
VALUE rb_locale_str_new_cstr(const char* text) { return rb_locale_str_new(text, length_of(text)); }
VALUE rb_filesystem_str_new(const char* bytes, long length) {
  return rb_external_str_new_with_enc(bytes, length, rb_filesystem_encoding());
}
VALUE rb_filesystem_str_new_cstr(const char* text) { return rb_filesystem_str_new(text, length_of(text)); }

VALUE rb_enc_interned_str(const char* bytes, long length, rb_encoding* encoding) {
  String* known = bytes ? find_deduplicated({bytes, checked_size(length)}, id_of(encoding)) : nullptr;
  return known ? known : deduplicate(make(bytes, length, id_of(encoding)));
}
VALUE rb_enc_interned_str_cstr(const char* text, rb_encoding* encoding) {
  return rb_enc_interned_str(text, length_of(text), encoding);
}
VALUE rb_interned_str(const char* bytes, long length) {
  return rb_enc_interned_str(bytes, length, is_ascii({bytes, checked_size(length)}) ? rb_usascii_encoding() : nullptr);
}
VALUE rb_interned_str_cstr(const char* text) { return rb_interned_str(text, length_of(text)); }
VALUE rb_str_to_interned_str(VALUE string) { return deduplicate(copy_string(as_string(string))); }

VALUE rb_str_new_with_class(VALUE model, const char* bytes, long length) {
  return rb_obj_reveal(rb_str_new(bytes, length), class_of(model));
}
VALUE rb_str_buf_new(long capacity) {
  return new_string_with_capacity(checked_size(capacity < 0 ? 0 : capacity), EncodingId::binary);
}
VALUE rb_str_tmp_new(long length) { return rb_obj_hide(rb_str_new(nullptr, length)); }
VALUE rb_str_resurrect(VALUE string) { return copy_string(as_string(string)); }
VALUE rb_str_dup(VALUE string) { return rb_obj_reveal(rb_str_resurrect(string), class_of(string)); }
VALUE rb_str_new_frozen(VALUE string) {
  if (string.is_frozen()) return string;
  VALUE copy = rb_str_dup(string);
  copy.as_cell()->freeze();
  return copy;
}
VALUE rb_str_to_str(VALUE object) { return object.is<String>() ? object.as<String>() : ok(coerce_to_string(object)); }
VALUE rb_check_string_type(VALUE object) { return Value::cell_or_nil(ok(try_coerce_to_string(object))); }

VALUE rb_string_value(volatile VALUE* place) { return variable_at(place) = rb_str_to_str(variable_at(place)); }
char* rb_string_value_ptr(volatile VALUE* place) { return rb_string_value(place).as<String>()->data; }
char* rb_string_value_cstr(volatile VALUE* place) {
  String* string = rb_string_value(place).as<String>();
  if (has_null_character(string)) {
    fail(classes.argument_error, "string contains null ", min_char_length(string->encoding()) > 1 ? "char" : "byte");
  }
  widen_terminator(string);
  return string->data;
}

size_t rb_str_capacity(VALUE string) { return exposed_capacity(as_string(string)); }

void rb_str_modify_expand(VALUE value, long extra_bytes) {
  String* string = changing(value);
  if (extra_bytes < 0) fail(classes.argument_error, "negative expanding string size");
  if (extra_bytes >= LONG_MAX - static_cast<long>(string->size())) fail(classes.argument_error, "string size too big");
  own_bytes(string, checked_size(static_cast<long>(string->size()) + extra_bytes));
  string->assume_code_range(CodeRange::unknown);
}
void rb_str_modify(VALUE string) { rb_str_modify_expand(string, 0); }

void rb_str_set_len(VALUE string, long length) {
  own_bytes(changing(string));
  size_t capacity = rb_str_capacity(string);
  if (static_cast<size_t>(length) > capacity) rb_bug("probable buffer overflow: %ld for %zu", length, capacity);
  set_exposed_size(string.as<String>(), length);
}

VALUE rb_str_resize(VALUE value, long length) {
  size_t size = checked_size(length);
  String* string = changing(value);
  own_bytes(string, size);
  set_exposed_size(string, size);
  return string;
}

// The collector frees the bytes.
void rb_str_free(VALUE /*string*/) {}
VALUE rb_str_locktmp(VALUE string) { return set_locked(string, true); }
VALUE rb_str_unlocktmp(VALUE string) { return set_locked(string, false); }

VALUE rb_str_cat(VALUE value, const char* bytes, long length) {
  if (length == 0) return value;
  String* string = changing(value);
  if (!bytes) return rb_str_resize(string, static_cast<long>(string->size() + checked_size(length)));
  string->append({bytes, checked_size(length)});
  return string;
}
VALUE rb_str_cat_cstr(VALUE string, const char* text) { return rb_str_cat(string, text, length_of(text)); }
VALUE rb_str_append(VALUE string, VALUE other) {
  String* tail = ok(coerce_to_string(other));
  ok(append_string(changing(string), tail));
  return string;
}
VALUE rb_enc_str_buf_cat(VALUE string, const char* bytes, long length, rb_encoding* encoding) {
  return rb_str_append(string, rb_enc_str_new(bytes, length, encoding));
}
VALUE rb_str_buf_cat_ascii(VALUE string, const char* text) {
  return rb_str_append(string, rb_str_conv_enc(rb_usascii_str_new_cstr(text), nullptr, rb_enc_get(string)));
}
VALUE rb_str_drop_bytes(VALUE string, long count) {
  changing(string)->splice(0, checked_size(count), {});
  return string;
}
VALUE rb_str_subseq(VALUE value, long byte_offset, long byte_count) {
  return new_substring(as_string(value), byte_offset, byte_count);
}
