/* Encodings, characters and transcoding. */
#pragma once

#include "ruby/ruby.h"

SHINKU_API_BEGIN

typedef unsigned char OnigUChar;
typedef unsigned int OnigCodePoint;
typedef struct OnigEncodingTypeST {
  const char* name;
  int max_enc_len;
  int min_enc_len;
  int ruby_encoding_index;
  bool is_dummy;
  bool is_ascii_compatible;
  bool is_unicode;
} OnigEncodingType;
typedef const OnigEncodingType rb_encoding;
typedef rb_encoding* OnigEncoding;

enum ruby_coderange_type {
  RUBY_ENC_CODERANGE_UNKNOWN,
  RUBY_ENC_CODERANGE_7BIT,
  RUBY_ENC_CODERANGE_VALID,
  RUBY_ENC_CODERANGE_BROKEN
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
int shinku_known_coderange(VALUE string);
void shinku_set_coderange(VALUE string, int range);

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
unsigned int rb_enc_mbc_to_codepoint(const char* at, const char* end, rb_encoding* encoding);
unsigned int rb_enc_codepoint_len(const char* at, const char* end, int* length, rb_encoding* encoding);
int rb_enc_codelen(int code, rb_encoding* encoding);
int rb_enc_mbcput(unsigned int code, void* bytes, rb_encoding* encoding);
long rb_enc_strlen(const char* start, const char* end, rb_encoding* encoding);
char* rb_enc_nth(const char* start, const char* end, long index, rb_encoding* encoding);
char* rb_enc_left_char_head(const char* start, const char* at, const char* end, rb_encoding* encoding);
char* rb_enc_right_char_head(const char* start, const char* at, const char* end, rb_encoding* encoding);
char* rb_enc_prev_char(const char* start, const char* at, const char* end, rb_encoding* encoding);
long rb_memsearch(const void* wanted, long wanted_length, const void* text, long length, rb_encoding* encoding);
int shinku_fold_character(rb_encoding* encoding, const void* cursor, const void* end, void* folded);
bool rb_enc_isalnum(OnigCodePoint code, rb_encoding* encoding);
bool rb_enc_isalpha(OnigCodePoint code, rb_encoding* encoding);
bool rb_enc_iscntrl(OnigCodePoint code, rb_encoding* encoding);
bool rb_enc_isdigit(OnigCodePoint code, rb_encoding* encoding);
bool rb_enc_islower(OnigCodePoint code, rb_encoding* encoding);
bool rb_enc_isprint(OnigCodePoint code, rb_encoding* encoding);
bool rb_enc_ispunct(OnigCodePoint code, rb_encoding* encoding);
bool rb_enc_isspace(OnigCodePoint code, rb_encoding* encoding);
bool rb_enc_isupper(OnigCodePoint code, rb_encoding* encoding);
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

#define rb_enc_name(encoding) ((encoding)->name)
#define rb_enc_mbminlen(encoding) ((encoding)->min_enc_len)
#define rb_enc_mbmaxlen(encoding) ((encoding)->max_enc_len)
#define rb_enc_asciicompat(encoding) ((encoding)->is_ascii_compatible)
#define rb_enc_str_asciicompat_p(string) rb_enc_asciicompat(rb_enc_get(string))
#define rb_enc_isascii(code, encoding) ((unsigned int)(code) < 128)
#define rb_enc_codepoint(at, end, encoding) rb_enc_codepoint_len(at, end, NULL, encoding)
#define rb_enc_code_to_mbclen rb_enc_codelen
#define rb_enc_is_newline(at, end, encoding) (rb_enc_ascget(at, end, NULL, encoding) == '\n')
#define rb_enc_str_new_lit(text, encoding) rb_enc_str_new(text, rb_strlen_lit(text), encoding)
#define rb_enc_str_new_literal rb_enc_str_new_lit

#define MBCLEN_CHARFOUND_P(result) ((result) > 0)
#define MBCLEN_CHARFOUND_LEN(result) (result)
#define MBCLEN_INVALID_P(result) ((result) == -1)
#define MBCLEN_NEEDMORE_P(result) ((result) < -1)
#define MBCLEN_NEEDMORE_LEN(result) (-1 - (result))
#define ONIGENC_CODE_TO_MBC_MAXLEN 7
#define ONIGENC_MBC_CASE_FOLD_MAXLEN 18
#define ONIGENC_GET_CASE_FOLD_CODES_MAX_NUM 13
#define ONIGENC_CASE_FOLD (1 << 19)
#define ONIGENC_IS_UNICODE rb_enc_unicode_p
#define ONIGENC_MBC_CASE_FOLD(encoding, flags, cursor, end, folded) shinku_fold_character(encoding, cursor, end, folded)

#ifndef SHINKU_IMPLEMENTS_API
SHINKU_INLINE int RB_ENCODING_GET(VALUE object) {
  return rb_type_p(object, T_STRING) ? shinku_parts_of(object)->encoding_index : rb_enc_get_index(object);
}
#endif
#define RB_ENCODING_GET_INLINED RB_ENCODING_GET
#define RB_ENCODING_SET_INLINED rb_enc_set_index
#define RB_ENCODING_SET rb_enc_set_index
#define RB_ENCODING_IS_ASCII8BIT(object) (rb_enc_get_index(object) == rb_ascii8bit_encindex())
#define RB_ENCODING_CODERANGE_SET(string, index, range) \
  (rb_enc_set_index(string, index), shinku_set_coderange(string, range))
#define RB_ENC_CODERANGE shinku_known_coderange
#define RB_ENC_CODERANGE_SET shinku_set_coderange
#define RB_ENC_CODERANGE_CLEAR(string) shinku_set_coderange(string, RUBY_ENC_CODERANGE_UNKNOWN)
#define RB_ENC_CODERANGE_ASCIIONLY(string) (rb_enc_str_coderange(string) == RUBY_ENC_CODERANGE_7BIT)
#define RB_ENC_CODERANGE_CLEAN_P(range) ((range) == RUBY_ENC_CODERANGE_7BIT || (range) == RUBY_ENC_CODERANGE_VALID)
#define ENCODING_GET RB_ENCODING_GET
#define ENCODING_GET_INLINED RB_ENCODING_GET_INLINED
#define ENCODING_SET RB_ENCODING_SET
#define ENCODING_SET_INLINED RB_ENCODING_SET_INLINED
#define RUBY_ENCODING_INLINE_MAX 127
#define ENCODING_INLINE_MAX RUBY_ENCODING_INLINE_MAX
#define ENCODING_MAXNAMELEN 42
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

SHINKU_API_END
