// Encodings and characters. An encoding's index is its EncodingId.
#include <string>

#include "capi/api.h"
#include "core/encoding/encoding.h"
#include "ruby/encoding.h"
#include "runtime/exposed_string.h"
#include "text/unicode.h"

using namespace shinku;
using namespace shinku::capi;

static_assert(RUBY_ENC_CODERANGE_7BIT == int(CodeRange::ascii) && RUBY_ENC_CODERANGE_VALID == int(CodeRange::valid) &&
              RUBY_ENC_CODERANGE_BROKEN == int(CodeRange::broken));

namespace {

rb_encoding* describe(EncodingId id) {
  static OnigEncodingType descriptions[encoding_count];
  OnigEncodingType& description = descriptions[static_cast<size_t>(id)];
  if (!description.name) {
    description = {
        encoding_name(id).data(), max_char_length(id), min_char_length(id), static_cast<int>(id), is_dummy(id),
        is_ascii_compatible(id),  is_unicode(id)};
  }
  return &description;
}
rb_encoding* describe(std::optional<EncodingId> id) { return id ? describe(*id) : nullptr; }
int index_of(std::optional<EncodingId> id) { return id ? static_cast<int>(*id) : -1; }
EncodingId id_of(rb_encoding* encoding) { return static_cast<EncodingId>(rb_enc_to_index(encoding)); }
char* unconst(const char* bytes) { return const_cast<char*>(bytes); }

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
int rb_enc_dummy_p(rb_encoding* encoding) { return encoding->is_dummy; }
int rb_enc_unicode_p(rb_encoding* encoding) { return encoding->is_unicode; }

rb_encoding* rb_enc_from_index(int index) {
  return static_cast<size_t>(index) < encoding_count ? describe(static_cast<EncodingId>(index)) : nullptr;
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

int rb_define_dummy_encoding(const char* name) {
  if (resolve_encoding_name(name)) fail(classes.argument_error, "encoding ", name, " is already registered");
  fail(classes.not_implemented_error, "Shinku cannot add the encoding ", name);
}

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
  rb_check_frozen(object);
  if (!rb_enc_from_index(index)) fail(classes.encoding_error, "encoding index out of bound: ", index);
  if (rb_enc_get_index(object) == index) return object;
  auto* string = object.try_as<String>();
  if (!string) fail(classes.argument_error, "cannot set encoding on non-encoding capable object");
  string->set_encoding(static_cast<EncodingId>(index));
  // Its terminator may have to be longer now.
  if (min_char_length(string->encoding()) > 1) string->set_flag(exposed_string_flag, false);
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

int rb_enc_str_coderange(VALUE string) { return static_cast<int>(as_string(string)->code_range()); }
int rb_enc_str_asciionly_p(VALUE string) { return as_string(string)->is_ascii(); }
int shinku_known_coderange(VALUE string) { return static_cast<int>(as_string(string)->cached_range); }
void shinku_set_coderange(VALUE string, int range) {
  as_string(string)->assume_code_range(static_cast<CodeRange>(range));
}

// Returns how many bytes are whole characters, and folds their code range into `range`.
long rb_str_coderange_scan_restartable(const char* start, const char* end, rb_encoding* encoding, int* range) {
  std::string_view bytes(start, end);
  if (*range == RUBY_ENC_CODERANGE_BROKEN) return end - start;
  auto valid = static_cast<long>(valid_prefix_length(bytes, id_of(encoding)));
  if (start + valid < end) {
    *range = rb_enc_precise_mbclen(start + valid, end, encoding) == -1 ? RUBY_ENC_CODERANGE_BROKEN
                                                                       : RUBY_ENC_CODERANGE_UNKNOWN;
  } else {
    *range = std::max(*range, static_cast<int>(scan_code_range(bytes, id_of(encoding))));
  }
  return valid;
}

VALUE rb_enc_uint_chr(unsigned int code, rb_encoding* encoding) {
  return call_core(classes.integer, "chr", Value::fixnum(code), {rb_enc_from_encoding(encoding)});
}

int rb_enc_mbclen(const char* at, const char* end, rb_encoding* encoding) {
  return at < end ? char_length(at, end, id_of(encoding)) : 0;
}
int rb_enc_fast_mbclen(const char* at, const char* end, rb_encoding* encoding) {
  return rb_enc_mbclen(at, end, encoding);
}

// -1 unless an ASCII character is there.
int rb_enc_ascget(const char* at, const char* end, int* length, rb_encoding* encoding) {
  int bytes = rb_enc_precise_mbclen(at, end, encoding);
  uint32_t code = bytes > 0 ? decode_char(at, bytes, id_of(encoding)) : UINT32_MAX;
  if (code >= 128) return -1;
  if (length) *length = bytes;
  return static_cast<int>(code);
}

// Positive for a character, -1 if it is invalid, and below that if more bytes are needed.
int rb_enc_precise_mbclen(const char* at, const char* end, rb_encoding* encoding) {
  if (at >= end) return -2;
  CharLength length = precise_char_length(at, end, id_of(encoding));
  if (length.status != CharLength::incomplete) return length.is_valid() ? length.bytes : -1;
  int needed = is_utf8(id_of(encoding)) ? std::countl_one(static_cast<uint8_t>(*at)) - length.bytes : 1;
  return -1 - needed;
}

unsigned int rb_enc_mbc_to_codepoint(const char* at, const char* end, rb_encoding* encoding) {
  int length = rb_enc_precise_mbclen(at, end, encoding);
  return length > 0 ? decode_char(at, length, id_of(encoding)) : at < end ? static_cast<uint8_t>(*at) : 0;
}

unsigned int rb_enc_codepoint_len(const char* at, const char* end, int* length, rb_encoding* encoding) {
  if (at >= end) fail(classes.argument_error, "empty string");
  int bytes = rb_enc_precise_mbclen(at, end, encoding);
  if (bytes <= 0) propagate(raise_invalid_bytes(id_of(encoding)));
  if (length) *length = bytes;
  return decode_char(at, bytes, id_of(encoding));
}

int rb_enc_mbcput(unsigned int code, void* bytes, rb_encoding* encoding) {
  return encode_char(code, id_of(encoding), static_cast<char*>(bytes));
}
int rb_enc_codelen(int code, rb_encoding* encoding) {
  char bytes[max_char_bytes];
  int length = rb_enc_mbcput(code, bytes, encoding);
  if (length == 0) rb_raise(classes.argument_error, "invalid codepoint 0x%X in %s", code, encoding->name);
  return length;
}

long rb_enc_strlen(const char* start, const char* end, rb_encoding* encoding) {
  return static_cast<long>(count_chars({start, end}, id_of(encoding)));
}
char* rb_enc_nth(const char* start, const char* end, long index, rb_encoding* encoding) {
  return unconst(start + byte_offset_of_char({start, end}, index, id_of(encoding)));
}
char* rb_enc_left_char_head(const char* start, const char* at, const char* end, rb_encoding* encoding) {
  return unconst(at <= start || at >= end ? at : start + char_start({start, end}, at - start, id_of(encoding)));
}
char* rb_enc_right_char_head(const char* start, const char* at, const char* end, rb_encoding* encoding) {
  char* head = rb_enc_left_char_head(start, at, end, encoding);
  return head < at ? head + rb_enc_mbclen(head, end, encoding) : head;
}
char* rb_enc_prev_char(const char* start, const char* at, const char* end, rb_encoding* encoding) {
  return at <= start ? nullptr : rb_enc_left_char_head(start, at - 1, end, encoding);
}

long rb_memsearch(const void* wanted, long wanted_length, const void* text, long length, rb_encoding* encoding) {
  std::string_view whole(static_cast<const char*>(text), length);
  size_t found = 0;
  while ((found = whole.find(static_cast<const char*>(wanted), found, wanted_length)) != std::string_view::npos) {
    if (found % encoding->min_enc_len == 0) return static_cast<long>(found);
    found++;
  }
  return -1;
}

// Moves the pointer that cursor points at past one character, and returns the size of what that folds to.
int shinku_fold_character(rb_encoding* encoding, const void* cursor, const void* end, void* folded) {
  const char*& at = *static_cast<const char**>(const_cast<void*>(cursor));
  std::string_view character(at, rb_enc_mbclen(at, static_cast<const char*>(end), encoding));
  at += character.size();
  std::string result;
  if (!change_case(character, id_of(encoding), CaseChange::fold, CaseRules::full, result)) result = character;
  return static_cast<int>(result.copy(static_cast<char*>(folded), result.size()));
}

bool rb_enc_isalnum(OnigCodePoint code, rb_encoding* encoding) {
  return has_char_type(code, CharType::alnum, id_of(encoding));
}
bool rb_enc_isalpha(OnigCodePoint code, rb_encoding* encoding) {
  return has_char_type(code, CharType::alpha, id_of(encoding));
}
bool rb_enc_iscntrl(OnigCodePoint code, rb_encoding* encoding) {
  return has_char_type(code, CharType::cntrl, id_of(encoding));
}
bool rb_enc_isdigit(OnigCodePoint code, rb_encoding* encoding) {
  return has_char_type(code, CharType::digit, id_of(encoding));
}
bool rb_enc_islower(OnigCodePoint code, rb_encoding* encoding) {
  return has_char_type(code, CharType::lower, id_of(encoding));
}
bool rb_enc_isprint(OnigCodePoint code, rb_encoding* encoding) {
  return has_char_type(code, CharType::print, id_of(encoding));
}
bool rb_enc_ispunct(OnigCodePoint code, rb_encoding* encoding) {
  return has_char_type(code, CharType::punct, id_of(encoding));
}
bool rb_enc_isspace(OnigCodePoint code, rb_encoding* encoding) {
  return has_char_type(code, CharType::space, id_of(encoding));
}
bool rb_enc_isupper(OnigCodePoint code, rb_encoding* encoding) {
  return has_char_type(code, CharType::upper, id_of(encoding));
}
int rb_enc_tolower(int code, rb_encoding* /*encoding*/) { return code >= 'A' && code <= 'Z' ? code | 0x20 : code; }
int rb_enc_toupper(int code, rb_encoding* /*encoding*/) { return code >= 'a' && code <= 'z' ? code & ~0x20 : code; }
