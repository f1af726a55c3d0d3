// Encodings. An encoding's index is its EncodingId.
#include "capi/descriptions.h"
#include "core/encoding/encoding.h"
#include "core/regexp/regexp.h"
#include "ruby/encoding.h"
#include "runtime/values/exposed_string.h"

using namespace shinku;
using namespace shinku::capi;

namespace {

// A code range as it lies among an object's flags.
constexpr int as_flags(CodeRange range) { return static_cast<int>(range) << String::range_shift << 16; }
static_assert(RUBY_ENC_CODERANGE_7BIT == as_flags(CodeRange::ascii) &&
              RUBY_ENC_CODERANGE_VALID == as_flags(CodeRange::valid) &&
              RUBY_ENC_CODERANGE_BROKEN == as_flags(CodeRange::broken) &&
              RUBY_ENCODING_MASK == String::encoding_flags << 16);

rb_encoding* describe(EncodingId id) { return describe_encoding(id); }
rb_encoding* describe(std::optional<EncodingId> id) { return id ? describe(*id) : nullptr; }
int index_of(std::optional<EncodingId> id) { return id ? static_cast<int>(*id) : -1; }
EncodingId id_of(rb_encoding* encoding) { return static_cast<EncodingId>(rb_enc_to_index(encoding)); }

}  // namespace

int rb_ascii8bit_encindex() { return index_of(EncodingId::binary); }
int rb_utf8_encindex() { return index_of(EncodingId::utf_8); }
int rb_usascii_encindex() { return index_of(EncodingId::us_ascii); }
int rb_locale_encindex() { return index_of(locale_encoding()); }
int rb_filesystem_encindex() { return rb_enc_find_index("filesystem"); }
rb_encoding* rb_ascii8bit_encoding() { return describe(EncodingId::binary); }
rb_encoding* rb_utf8_encoding() { return describe(EncodingId::utf_8); }
rb_encoding* rb_usascii_encoding() { return describe(EncodingId::us_ascii); }
rb_encoding* rb_locale_encoding() { return describe(locale_encoding()); }
rb_encoding* rb_filesystem_encoding() { return rb_enc_find("filesystem"); }
rb_encoding* rb_default_external_encoding() { return describe(default_external_encoding()); }
rb_encoding* rb_default_internal_encoding() { return describe(default_internal_encoding()); }
VALUE rb_enc_default_external() { return rb_enc_from_encoding(rb_default_external_encoding()); }
VALUE rb_enc_default_internal() { return rb_enc_from_encoding(rb_default_internal_encoding()); }
void rb_enc_set_default_external(VALUE encoding) { call_method(classes.encoding, "default_external=", {encoding}); }
void rb_enc_set_default_internal(VALUE encoding) { call_method(classes.encoding, "default_internal=", {encoding}); }
VALUE rb_locale_charmap(VALUE /*self*/) { return call_method(classes.encoding, "locale_charmap"); }
int rb_enc_dummy_p(rb_encoding* encoding) { return is_dummy(id_of(encoding)); }
int rb_enc_unicode_p(rb_encoding* encoding) { return is_unicode(id_of(encoding)); }

rb_encoding* rb_enc_from_index(int index) {
  bool is_known = static_cast<size_t>(index) < std::min(known_encoding_count(), most_text_encodings);
  return is_known ? describe(static_cast<EncodingId>(index)) : nullptr;
}
int rb_enc_to_index(rb_encoding* encoding) {
  return encoding ? encoding->ruby_encoding_index : rb_ascii8bit_encindex();
}
VALUE rb_enc_from_encoding(rb_encoding* encoding) { return encoding ? encoding_object(id_of(encoding)) : nil; }
int rb_enc_find_index(const char* name) { return index_of(resolve_encoding_name(name)); }
rb_encoding* rb_enc_find(const char* name) {
  return describe(resolve_encoding_name(name).value_or(EncodingId::binary));
}
rb_encoding* rb_to_encoding(VALUE encoding_or_name) { return describe(ok(coerce_to_encoding(encoding_or_name))); }
rb_encoding* rb_find_encoding(VALUE encoding_or_name) {
  return rb_enc_from_index(rb_to_encoding_index(encoding_or_name));
}

int rb_to_encoding_index(VALUE encoding_or_name) {
  if (std::optional<EncodingId> id = try_as_encoding(encoding_or_name)) return index_of(id);
  auto* name = rb_check_string_type(encoding_or_name).try_as<String>();
  return name ? index_of(resolve_encoding_name(name->bytes())) : -1;
}

int rb_enc_alias(const char* alias, const char* name) {
  std::optional<EncodingId> id = resolve_encoding_name(name);
  if (id) rb_hash_aset(primitive("table_of", {classes.encoding, "aliases"_sym}), text(alias), encoding_object(*id));
  return index_of(id);
}

int rb_define_dummy_encoding(const char* name) { return index_of(ok(define_dummy_encoding(name))); }

int rb_enc_get_index(VALUE object) {
  if (auto* string = object.try_as<String>()) return index_of(string->encoding());
  if (is_kind_of(object, classes.io)) object = primitive("extension_io_encoding", {object});
  return index_of(encoding_of_value(object));
}
int rb_enc_capable(VALUE object) { return is_kind_of(object, classes.io) || rb_enc_get_index(object) >= 0; }
rb_encoding* rb_enc_get(VALUE object) { return rb_enc_from_index(rb_enc_get_index(object)); }
VALUE rb_obj_encoding(VALUE object) {
  if (!rb_enc_get(object)) fail(classes.type_error, "unknown encoding");
  return rb_enc_from_encoding(rb_enc_get(object));
}

VALUE rb_enc_associate_index(VALUE object, int index) {
  // Parsers make each String as binary, and then say what it is.
  if (auto* string = object.try_as<String>(); string && index == int(EncodingId::utf_8)) {
    ok(check_mutable(object));
    string->set_encoding(EncodingId::utf_8);
    return object;
  }
  rb_check_frozen(object);
  if (!rb_enc_from_index(index)) fail(classes.encoding_error, "encoding index out of bound: ", index);
  if (rb_enc_get_index(object) == index) return object;
  if (auto* regexp = object.try_as<Regexp>(); regexp && regexp->source) {
    String* source = new_string(regexp->source->bytes(), static_cast<EncodingId>(index));
    source->freeze();
    regexp->source.set(regexp, source);
    return object;
  }
  auto* string = object.try_as<String>();
  if (!string) fail(classes.argument_error, "cannot set encoding on non-encoding capable object");
  string->set_encoding(static_cast<EncodingId>(index));
  widen_terminator(string);
  return object;
}
void rb_enc_set_index(VALUE object, int index) { rb_enc_associate_index(object, index); }
VALUE rb_enc_associate(VALUE object, rb_encoding* encoding) {
  return rb_enc_associate_index(object, rb_enc_to_index(encoding));
}
void rb_enc_copy(VALUE target, VALUE source) {
  if (!rb_enc_get(source)) fail(classes.argument_error, "unknown encoding");
  rb_enc_associate(target, rb_enc_get(source));
}

rb_encoding* rb_enc_compatible(VALUE left, VALUE right) {
  return describe(try_as_encoding(call_method(classes.encoding, "compatible?", {left, right})));
}
rb_encoding* rb_enc_check(VALUE left, VALUE right) {
  if (rb_encoding* encoding = rb_enc_compatible(left, right)) return encoding;
  fail(classes.compatibility_error,
       "incompatible character encodings: ", encoding_display_name(id_of(rb_enc_get(left))), " and ",
       encoding_display_name(id_of(rb_enc_get(right))));
}

int rb_enc_str_coderange(VALUE string) { return as_flags(as_string(string)->code_range()); }
int rb_enc_str_asciionly_p(VALUE string) { return as_string(string)->is_ascii(); }

// Returns how many bytes are whole characters, and folds their code range into `range`.
long rb_str_coderange_scan_restartable(const char* start, const char* end, rb_encoding* encoding, int* range) {
  std::string_view bytes(start, end);
  if (*range == RUBY_ENC_CODERANGE_BROKEN) return end - start;
  auto valid = static_cast<long>(valid_prefix_length(bytes, id_of(encoding)));
  if (start + valid < end) {
    *range = rb_enc_precise_mbclen(start + valid, end, encoding) == -1 ? RUBY_ENC_CODERANGE_BROKEN
                                                                       : RUBY_ENC_CODERANGE_UNKNOWN;
  } else {
    *range = std::max(*range, as_flags(scan_code_range(bytes, id_of(encoding))));
  }
  return valid;
}

VALUE rb_enc_uint_chr(unsigned int code, rb_encoding* encoding) {
  return call_core(classes.integer, "chr", Value::fixnum(code), {rb_enc_from_encoding(encoding)});
}
