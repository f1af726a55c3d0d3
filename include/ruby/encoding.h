/* Encodings, characters and transcoding. */
#pragma once
#define RUBY_ENCODING_H 1

#include "ruby/api/characters.h"
#include "ruby/ruby.h"

SHINKU_API_BEGIN

typedef const OnigEncodingType rb_encoding;

enum ruby_coderange_type {
  RUBY_ENC_CODERANGE_UNKNOWN = 0,
  RUBY_ENC_CODERANGE_7BIT = RUBY_FL_USER8,
  RUBY_ENC_CODERANGE_VALID = RUBY_FL_USER9,
  RUBY_ENC_CODERANGE_BROKEN = RUBY_FL_USER8 | RUBY_FL_USER9,
  RUBY_ENC_CODERANGE_MASK = RUBY_ENC_CODERANGE_BROKEN
};
enum ruby_encoding_consts {
  RUBY_ENCODING_INLINE_MAX = 127,
  RUBY_ENCODING_SHIFT = 22,
  RUBY_ENCODING_MASK = RUBY_ENCODING_INLINE_MAX << RUBY_ENCODING_SHIFT,
  RUBY_ENCODING_MAXNAMELEN = 42
};

int rb_ascii8bit_encindex(void);
int rb_utf8_encindex(void);
int rb_usascii_encindex(void);
int rb_locale_encindex(void);
int rb_filesystem_encindex(void);
rb_encoding* rb_ascii8bit_encoding(void);
rb_encoding* rb_utf8_encoding(void);
rb_encoding* rb_usascii_encoding(void);
rb_encoding* rb_locale_encoding(void);
rb_encoding* rb_filesystem_encoding(void);
rb_encoding* rb_default_external_encoding(void);
rb_encoding* rb_default_internal_encoding(void);
VALUE rb_enc_default_external(void);
VALUE rb_enc_default_internal(void);
void rb_enc_set_default_external(VALUE encoding);
void rb_enc_set_default_internal(VALUE encoding);
VALUE rb_locale_charmap(VALUE self);
int rb_enc_dummy_p(rb_encoding* encoding);
int rb_enc_unicode_p(rb_encoding* encoding);
rb_encoding* rb_enc_from_index(int index);
int rb_enc_to_index(rb_encoding* encoding);
VALUE rb_enc_from_encoding(rb_encoding* encoding);
rb_encoding* rb_enc_find(const char* name);
int rb_enc_find_index(const char* name);
rb_encoding* rb_to_encoding(VALUE encoding_or_name);
rb_encoding* rb_find_encoding(VALUE encoding_or_name);
int rb_to_encoding_index(VALUE encoding_or_name);
int rb_enc_alias(const char* alias, const char* name);
/* The list of encodings is fixed, so this always raises. */
int rb_define_dummy_encoding(const char* name);

int rb_enc_get_index(VALUE object);
int rb_enc_capable(VALUE object);
rb_encoding* rb_enc_get(VALUE object);
VALUE rb_obj_encoding(VALUE object);
void rb_enc_set_index(VALUE object, int index);
VALUE rb_enc_associate_index(VALUE object, int index);
VALUE rb_enc_associate(VALUE object, rb_encoding* encoding);
void rb_enc_copy(VALUE target, VALUE source);
rb_encoding* rb_enc_compatible(VALUE left, VALUE right);
rb_encoding* rb_enc_check(VALUE left, VALUE right);
int rb_enc_str_coderange(VALUE string);
int rb_enc_str_asciionly_p(VALUE string);
long rb_str_coderange_scan_restartable(const char* start, const char* end, rb_encoding* encoding, int* range);

VALUE rb_enc_str_new(const char* bytes, long length, rb_encoding* encoding);
VALUE rb_enc_str_new_static(const char* bytes, long length, rb_encoding* encoding);
VALUE rb_enc_str_new_cstr(const char* text, rb_encoding* encoding);
VALUE rb_enc_interned_str(const char* bytes, long length, rb_encoding* encoding);
VALUE rb_enc_interned_str_cstr(const char* text, rb_encoding* encoding);
VALUE rb_external_str_new_with_enc(const char* bytes, long length, rb_encoding* encoding);
VALUE rb_enc_str_buf_cat(VALUE string, const char* bytes, long length, rb_encoding* encoding);
VALUE rb_enc_uint_chr(unsigned int code, rb_encoding* encoding);
VALUE rb_enc_reg_new(const char* source, long length, rb_encoding* encoding, int options);
ID rb_intern3(const char* name, long length, rb_encoding* encoding);
int rb_enc_symname_p(const char* name, rb_encoding* encoding);
int rb_enc_symname2_p(const char* name, long length, rb_encoding* encoding);
ID rb_check_id_cstr(const char* name, long length, rb_encoding* encoding);
VALUE rb_check_symbol_cstr(const char* name, long length, rb_encoding* encoding);
SHINKU_FORMAT(2, 3) VALUE rb_enc_sprintf(rb_encoding* encoding, const char* format, ...);
VALUE rb_enc_vsprintf(rb_encoding* encoding, const char* format, va_list arguments);
SHINKU_NORETURN SHINKU_FORMAT(3, 4) void rb_enc_raise(rb_encoding* encoding, VALUE klass, const char* format, ...);

int rb_enc_mbclen(const char* at, const char* end, rb_encoding* encoding);
int rb_enc_fast_mbclen(const char* at, const char* end, rb_encoding* encoding);
int rb_enc_ascget(const char* at, const char* end, int* length, rb_encoding* encoding);
int rb_enc_precise_mbclen(const char* at, const char* end, rb_encoding* encoding);
unsigned int rb_enc_codepoint_len(const char* at, const char* end, int* length, rb_encoding* encoding);
int rb_enc_codelen(int code, rb_encoding* encoding);
long rb_enc_strlen(const char* start, const char* end, rb_encoding* encoding);
char* rb_enc_nth(const char* start, const char* end, long index, rb_encoding* encoding);
long rb_memsearch(const void* wanted, long wanted_length, const void* text, long length, rb_encoding* encoding);
int rb_enc_tolower(int code, rb_encoding* encoding);
int rb_enc_toupper(int code, rb_encoding* encoding);

typedef struct rb_econv_t rb_econv_t;
typedef enum {
  econv_invalid_byte_sequence,
  econv_undefined_conversion,
  econv_destination_buffer_full,
  econv_source_buffer_empty,
  econv_finished,
  econv_after_output,
  econv_incomplete_input
} rb_econv_result_t;
VALUE rb_str_encode(VALUE string, VALUE target, int flags, VALUE options);
VALUE rb_str_conv_enc(VALUE string, rb_encoding* source, rb_encoding* target);
VALUE rb_str_conv_enc_opts(VALUE string, rb_encoding* source, rb_encoding* target, int flags, VALUE options);
VALUE rb_str_export_to_enc(VALUE string, rb_encoding* target);
int rb_econv_prepare_options(VALUE given, VALUE* options, int flags);
int rb_econv_prepare_opts(VALUE given, VALUE* options);
rb_econv_t* rb_econv_open(const char* source, const char* target, int flags);
rb_econv_t* rb_econv_open_opts(const char* source, const char* target, int flags, VALUE options);
void rb_econv_close(rb_econv_t* converter);
rb_econv_result_t rb_econv_convert(rb_econv_t* converter, const unsigned char** source, const unsigned char* source_end,
                                   unsigned char** target, unsigned char* target_end, int flags);
VALUE rb_econv_str_convert(rb_econv_t* converter, VALUE source, int flags);
VALUE rb_econv_substr_convert(rb_econv_t* converter, VALUE source, long byte_offset, long byte_count, int flags);
VALUE rb_econv_append(rb_econv_t* converter, const char* bytes, long length, VALUE target, int flags);
VALUE rb_econv_str_append(rb_econv_t* converter, VALUE source, VALUE target, int flags);
VALUE rb_econv_make_exception(rb_econv_t* converter);
int rb_econv_set_replacement(rb_econv_t* converter, const unsigned char* bytes, size_t length,
                             const char* encoding_name);
int rb_econv_has_convpath_p(const char* source, const char* target);
const char* rb_econv_asciicompat_encoding(const char* name);
void rb_econv_check_error(rb_econv_t* converter);
VALUE rb_econv_substr_append(rb_econv_t* converter, VALUE source, long byte_offset, long byte_count, VALUE target,
                             int flags);
int rb_econv_insert_output(rb_econv_t* converter, const unsigned char* bytes, size_t length, const char* encoding_name);
const char* rb_econv_encoding_to_insert_output(rb_econv_t* converter);
int rb_econv_decorate_at_first(rb_econv_t* converter, const char* name);
int rb_econv_decorate_at_last(rb_econv_t* converter, const char* name);
void rb_econv_binmode(rb_econv_t* converter);
int rb_econv_putbackable(rb_econv_t* converter);
void rb_econv_putback(rb_econv_t* converter, unsigned char* bytes, int count);
VALUE rb_econv_open_exc(const char* source, const char* target, int flags);

/* The parts of a path. */
char* rb_enc_path_next(const char* path, const char* end, rb_encoding* encoding);
char* rb_enc_path_skip_prefix(const char* path, const char* end, rb_encoding* encoding);
char* rb_enc_path_last_separator(const char* path, const char* end, rb_encoding* encoding);
char* rb_enc_path_end(const char* path, const char* end, rb_encoding* encoding);

#define ECONV_INVALID_MASK 0x0f
#define ECONV_INVALID_REPLACE 0x02
#define ECONV_UNDEF_MASK 0xf0
#define ECONV_UNDEF_REPLACE 0x20
#define ECONV_UNDEF_HEX_CHARREF 0x30
#define ECONV_UNIVERSAL_NEWLINE_DECORATOR 0x100
#define ECONV_CRLF_NEWLINE_DECORATOR 0x1000
#define ECONV_CR_NEWLINE_DECORATOR 0x2000
#define ECONV_LF_NEWLINE_DECORATOR 0x4000
#define ECONV_XML_TEXT_DECORATOR 0x8000
#define ECONV_XML_ATTR_CONTENT_DECORATOR 0x10000
#define ECONV_PARTIAL_INPUT 0x20000
#define ECONV_AFTER_OUTPUT 0x40000
#define ECONV_XML_ATTR_QUOTE_DECORATOR 0x100000
#define ECONV_ERROR_HANDLER_MASK 0xff
#define ECONV_DECORATOR_MASK 0x1ff00
#define ECONV_NEWLINE_DECORATOR_MASK 0x7f00
#define ECONV_NEWLINE_DECORATOR_READ_MASK 0xf00
#define ECONV_NEWLINE_DECORATOR_WRITE_MASK 0x7000
#define ECONV_STATEFUL_DECORATOR_MASK 0xf00000
#define ECONV_DEFAULT_NEWLINE_DECORATOR 0
#define RUBY_ECONV_INVALID_MASK ECONV_INVALID_MASK
#define RUBY_ECONV_INVALID_REPLACE ECONV_INVALID_REPLACE
#define RUBY_ECONV_UNDEF_MASK ECONV_UNDEF_MASK
#define RUBY_ECONV_UNDEF_REPLACE ECONV_UNDEF_REPLACE
#define RUBY_ECONV_UNDEF_HEX_CHARREF ECONV_UNDEF_HEX_CHARREF
#define RUBY_ECONV_UNIVERSAL_NEWLINE_DECORATOR ECONV_UNIVERSAL_NEWLINE_DECORATOR
#define RUBY_ECONV_CRLF_NEWLINE_DECORATOR ECONV_CRLF_NEWLINE_DECORATOR
#define RUBY_ECONV_CR_NEWLINE_DECORATOR ECONV_CR_NEWLINE_DECORATOR
#define RUBY_ECONV_LF_NEWLINE_DECORATOR ECONV_LF_NEWLINE_DECORATOR
#define RUBY_ECONV_XML_TEXT_DECORATOR ECONV_XML_TEXT_DECORATOR
#define RUBY_ECONV_XML_ATTR_CONTENT_DECORATOR ECONV_XML_ATTR_CONTENT_DECORATOR
#define RUBY_ECONV_PARTIAL_INPUT ECONV_PARTIAL_INPUT
#define RUBY_ECONV_AFTER_OUTPUT ECONV_AFTER_OUTPUT
#define RUBY_ECONV_XML_ATTR_QUOTE_DECORATOR ECONV_XML_ATTR_QUOTE_DECORATOR
#define RUBY_ECONV_ERROR_HANDLER_MASK ECONV_ERROR_HANDLER_MASK
#define RUBY_ECONV_DECORATOR_MASK ECONV_DECORATOR_MASK
#define RUBY_ECONV_NEWLINE_DECORATOR_MASK ECONV_NEWLINE_DECORATOR_MASK
#define RUBY_ECONV_NEWLINE_DECORATOR_READ_MASK ECONV_NEWLINE_DECORATOR_READ_MASK
#define RUBY_ECONV_NEWLINE_DECORATOR_WRITE_MASK ECONV_NEWLINE_DECORATOR_WRITE_MASK
#define RUBY_ECONV_STATEFUL_DECORATOR_MASK ECONV_STATEFUL_DECORATOR_MASK
#define RUBY_ECONV_DEFAULT_NEWLINE_DECORATOR ECONV_DEFAULT_NEWLINE_DECORATOR

#define rb_enc_name(encoding) ((encoding)->name)
#define rb_enc_mbminlen(encoding) ((encoding)->min_enc_len)
#define rb_enc_mbmaxlen(encoding) ((encoding)->max_enc_len)
SHINKU_INLINE bool rb_enc_asciicompat(rb_encoding* encoding) {
  return encoding->min_enc_len == 1 && !rb_enc_dummy_p(encoding);
}
SHINKU_INLINE unsigned int rb_enc_mbc_to_codepoint(const char* at, const char* end, rb_encoding* encoding) {
  return ONIGENC_MBC_TO_CODE(encoding, (const OnigUChar*)at, (const OnigUChar*)end);
}
SHINKU_INLINE int rb_enc_mbcput(unsigned int code, void* bytes, rb_encoding* encoding) {
  return ONIGENC_CODE_TO_MBC(encoding, code, (OnigUChar*)bytes);
}
#define SHINKU_ADJUST(function, start, at, end, encoding) \
  ((char*)function(encoding, (const OnigUChar*)(start), (const OnigUChar*)(at), (const OnigUChar*)(end)))
#define rb_enc_left_char_head(...) SHINKU_ADJUST(onigenc_get_left_adjust_char_head, __VA_ARGS__)
#define rb_enc_right_char_head(...) SHINKU_ADJUST(onigenc_get_right_adjust_char_head, __VA_ARGS__)
#define rb_enc_prev_char(...) SHINKU_ADJUST(onigenc_get_prev_char_head, __VA_ARGS__)
#define rb_enc_step_back(start, at, end, count, encoding)                                                         \
  ((char*)onigenc_step_back(encoding, (const OnigUChar*)(start), (const OnigUChar*)(at), (const OnigUChar*)(end), \
                            count))
#define rb_enc_isctype(code, type, encoding) (ONIGENC_IS_CODE_CTYPE(encoding, code, type) != 0)
#define rb_enc_isalnum(code, encoding) rb_enc_isctype(code, ONIGENC_CTYPE_ALNUM, encoding)
#define rb_enc_isalpha(code, encoding) rb_enc_isctype(code, ONIGENC_CTYPE_ALPHA, encoding)
#define rb_enc_iscntrl(code, encoding) rb_enc_isctype(code, ONIGENC_CTYPE_CNTRL, encoding)
#define rb_enc_isdigit(code, encoding) rb_enc_isctype(code, ONIGENC_CTYPE_DIGIT, encoding)
#define rb_enc_islower(code, encoding) rb_enc_isctype(code, ONIGENC_CTYPE_LOWER, encoding)
#define rb_enc_isprint(code, encoding) rb_enc_isctype(code, ONIGENC_CTYPE_PRINT, encoding)
#define rb_enc_ispunct(code, encoding) rb_enc_isctype(code, ONIGENC_CTYPE_PUNCT, encoding)
#define rb_enc_isspace(code, encoding) rb_enc_isctype(code, ONIGENC_CTYPE_SPACE, encoding)
#define rb_enc_isupper(code, encoding) rb_enc_isctype(code, ONIGENC_CTYPE_UPPER, encoding)
#define rb_enc_str_asciicompat_p(string) rb_enc_asciicompat(rb_enc_get(string))
#define rb_enc_isascii(code, encoding) ((unsigned int)(code) < 128)
#define rb_enc_codepoint(at, end, encoding) rb_enc_codepoint_len(at, end, NULL, encoding)
#define rb_enc_code_to_mbclen(code, encoding) ONIGENC_CODE_TO_MBCLEN(encoding, code)
#define rb_enc_is_newline(at, end, encoding) (rb_enc_ascget(at, end, NULL, encoding) == '\n')
#define rb_enc_str_new_lit(text, encoding) rb_enc_str_new(text, rb_strlen_lit(text), encoding)
#define rb_enc_str_new_literal rb_enc_str_new_lit

#define MBCLEN_CHARFOUND_P(result) ((result) > 0)
#define MBCLEN_CHARFOUND_LEN(result) (result)
#define MBCLEN_INVALID_P(result) ((result) == -1)
#define MBCLEN_NEEDMORE_P(result) ((result) < -1)
#define MBCLEN_NEEDMORE_LEN(result) (-1 - (result))

#ifndef SHINKU_IMPLEMENTS_API
SHINKU_INLINE int RB_ENCODING_GET_INLINED(VALUE object) {
  return (int)((shinku_claimed(object)->flags & RUBY_ENCODING_MASK) >> RUBY_ENCODING_SHIFT);
}
SHINKU_INLINE int RB_ENCODING_GET(VALUE object) {
  int index = rb_type_p(object, T_STRING) ? RB_ENCODING_GET_INLINED(object) : (int)RUBY_ENCODING_INLINE_MAX;
  return index == RUBY_ENCODING_INLINE_MAX ? rb_enc_get_index(object) : index;
}
SHINKU_INLINE enum ruby_coderange_type RB_ENC_CODERANGE(VALUE string) {
  return (enum ruby_coderange_type)(shinku_claimed(string)->flags & RUBY_ENC_CODERANGE_MASK);
}
SHINKU_INLINE void RB_ENC_CODERANGE_SET(VALUE string, int range) {
  RB_FL_REVERSE(string, (VALUE)(RB_ENC_CODERANGE(string) ^ range));
}
SHINKU_INLINE enum ruby_coderange_type RB_ENC_CODERANGE_AND(int left, int right) {
  if (left != RUBY_ENC_CODERANGE_7BIT && left != RUBY_ENC_CODERANGE_VALID) return RUBY_ENC_CODERANGE_UNKNOWN;
  return (enum ruby_coderange_type)(right == RUBY_ENC_CODERANGE_7BIT ? left : right);
}
#endif
#define RB_ENCODING_GET_INLINED RB_ENCODING_GET_INLINED
#define RB_ENCODING_SET_INLINED rb_enc_set_index
#define RB_ENCODING_SET rb_enc_set_index
#define RB_ENCODING_IS_ASCII8BIT(object) (rb_enc_get_index(object) == rb_ascii8bit_encindex())
#define RB_ENCODING_CODERANGE_SET(string, index, range) \
  (rb_enc_set_index(string, index), RB_ENC_CODERANGE_SET(string, range))
#define RB_ENC_CODERANGE_CLEAR(string) RB_ENC_CODERANGE_SET(string, RUBY_ENC_CODERANGE_UNKNOWN)
#define RB_ENC_CODERANGE_ASCIIONLY(string) (rb_enc_str_coderange(string) == RUBY_ENC_CODERANGE_7BIT)
#define RB_ENC_CODERANGE_CLEAN_P(range) ((range) == RUBY_ENC_CODERANGE_7BIT || (range) == RUBY_ENC_CODERANGE_VALID)
#define ENCODING_GET RB_ENCODING_GET
#define ENCODING_GET_INLINED RB_ENCODING_GET_INLINED
#define ENCODING_SET RB_ENCODING_SET
#define ENCODING_SET_INLINED RB_ENCODING_SET_INLINED
#define ENCODING_SHIFT RUBY_ENCODING_SHIFT
#define ENCODING_MASK RUBY_ENCODING_MASK
#define ENC_CODERANGE_MASK RUBY_ENC_CODERANGE_MASK
#define ENC_CODERANGE_AND RB_ENC_CODERANGE_AND
#define ENCODING_INLINE_MAX RUBY_ENCODING_INLINE_MAX
#define ENCODING_MAXNAMELEN RUBY_ENCODING_MAXNAMELEN
#define ENCODING_IS_ASCII8BIT RB_ENCODING_IS_ASCII8BIT
#define ENCODING_CODERANGE_SET RB_ENCODING_CODERANGE_SET
#define ENC_CODERANGE RB_ENC_CODERANGE
#define ENC_CODERANGE_SET RB_ENC_CODERANGE_SET
#define ENC_CODERANGE_CLEAR RB_ENC_CODERANGE_CLEAR
#define ENC_CODERANGE_ASCIIONLY RB_ENC_CODERANGE_ASCIIONLY
#define ENC_CODERANGE_CLEAN_P RB_ENC_CODERANGE_CLEAN_P
#define ENC_CODERANGE_UNKNOWN RUBY_ENC_CODERANGE_UNKNOWN
#define ENC_CODERANGE_7BIT RUBY_ENC_CODERANGE_7BIT
#define ENC_CODERANGE_VALID RUBY_ENC_CODERANGE_VALID
#define ENC_CODERANGE_BROKEN RUBY_ENC_CODERANGE_BROKEN
const char* ruby_enc_find_basename(const char* path, long* stem_length, long* length, rb_encoding* encoding);
const char* ruby_enc_find_extname(const char* path, long* length, rb_encoding* encoding);
int rb_char_to_option_kcode(int letter, int* option, int* encoding_index);

SHINKU_API_END
