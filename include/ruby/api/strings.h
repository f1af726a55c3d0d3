/* Strings and Regexps. ruby/encoding.h has what names an encoding. */
#pragma once

#include "ruby/api/types.h"
#include "ruby/st.h"

SHINKU_API_BEGIN

VALUE rb_str_new(const char* bytes, long length);
VALUE rb_str_new_cstr(const char* text);
VALUE rb_usascii_str_new(const char* bytes, long length);
VALUE rb_usascii_str_new_cstr(const char* text);
VALUE rb_utf8_str_new(const char* bytes, long length);
VALUE rb_utf8_str_new_cstr(const char* text);
VALUE rb_external_str_new(const char* bytes, long length);
VALUE rb_external_str_new_cstr(const char* text);
VALUE rb_locale_str_new(const char* bytes, long length);
VALUE rb_locale_str_new_cstr(const char* text);
VALUE rb_filesystem_str_new(const char* bytes, long length);
VALUE rb_filesystem_str_new_cstr(const char* text);
VALUE rb_interned_str(const char* bytes, long length);
VALUE rb_interned_str_cstr(const char* text);
VALUE rb_str_to_interned_str(VALUE string);
VALUE rb_str_new_with_class(VALUE model, const char* bytes, long length);
VALUE rb_str_buf_new(long capacity);
VALUE rb_str_tmp_new(long length);
VALUE rb_str_dup(VALUE string);
VALUE rb_str_resurrect(VALUE string);
VALUE rb_str_new_frozen(VALUE string);
VALUE rb_str_to_str(VALUE object);
VALUE rb_check_string_type(VALUE object);

VALUE rb_string_value(volatile VALUE* place);
char* rb_string_value_ptr(volatile VALUE* place);
char* rb_string_value_cstr(volatile VALUE* place);
size_t rb_str_capacity(VALUE string);
void rb_str_modify(VALUE string);
void rb_str_modify_expand(VALUE string, long extra_bytes);
void rb_str_set_len(VALUE string, long length);
VALUE rb_str_resize(VALUE string, long length);
void rb_str_free(VALUE string);
VALUE rb_str_locktmp(VALUE string);
VALUE rb_str_unlocktmp(VALUE string);

VALUE rb_str_cat(VALUE string, const char* bytes, long length);
VALUE rb_str_cat_cstr(VALUE string, const char* text);
VALUE rb_str_buf_cat_ascii(VALUE string, const char* text);
VALUE rb_str_append(VALUE string, VALUE other);
VALUE rb_str_concat(VALUE string, VALUE other);
VALUE rb_str_replace(VALUE string, VALUE other);
void rb_str_shared_replace(VALUE string, VALUE other);
VALUE rb_str_drop_bytes(VALUE string, long count);
void rb_str_update(VALUE string, long start, long count, VALUE replacement);

VALUE rb_str_plus(VALUE string, VALUE other);
VALUE rb_str_times(VALUE string, VALUE count);
VALUE rb_str_substr(VALUE string, long start, long count);
VALUE rb_str_subseq(VALUE string, long byte_offset, long byte_count);
char* rb_str_subpos(VALUE string, long start, long* count);
long rb_str_sublen(VALUE string, long byte_offset);
long rb_str_offset(VALUE string, long index);
long rb_str_strlen(VALUE string);
VALUE rb_str_length(VALUE string);
VALUE rb_str_split(VALUE string, const char* separator);
VALUE rb_str_succ(VALUE string);
VALUE rb_str_ellipsize(VALUE string, long length);
VALUE rb_str_scrub(VALUE string, VALUE replacement);
VALUE rb_str_inspect(VALUE string);
VALUE rb_str_dump(VALUE string);
VALUE rb_str_intern(VALUE string);
VALUE rb_str_equal(VALUE string, VALUE other);
int rb_str_cmp(VALUE string, VALUE other);
int rb_str_comparable(VALUE string, VALUE other);
st_index_t rb_str_hash(VALUE string);
int rb_str_hash_cmp(VALUE string, VALUE other);
VALUE rb_str_export(VALUE string);
VALUE rb_str_export_locale(VALUE string);
void rb_must_asciicompat(VALUE string);
int rb_uv_to_utf8(char* bytes, unsigned long code);

/* In a format, "%" PRIsVALUE takes a VALUE and gives its to_s, or with a plus sign its inspect. */
#define PRIsVALUE "li\v"
SHINKU_FORMAT(1, 2) VALUE rb_sprintf(const char* format, ...);
VALUE rb_vsprintf(const char* format, va_list arguments);
SHINKU_FORMAT(2, 3) VALUE rb_str_catf(VALUE string, const char* format, ...);
VALUE rb_str_vcatf(VALUE string, const char* format, va_list arguments);
VALUE rb_str_format(int argc, const VALUE* argv, VALUE format);
VALUE rb_f_sprintf(int argc, const VALUE* argv);
SHINKU_FORMAT(3, 4) int ruby_snprintf(char* text, size_t size, const char* format, ...);
int ruby_vsnprintf(char* text, size_t size, const char* format, va_list arguments);
unsigned long ruby_strtoul(const char* text, char** end, int base);
#if defined(__GLIBC__) && __GLIBC__ == 2 && __GLIBC_MINOR__ < 38
#define SHINKU_SUPPLIES_STRLCPY
size_t strlcpy(char* target, const char* source, size_t size);
size_t strlcat(char* target, const char* source, size_t size);
#endif

VALUE rb_reg_new(const char* source, long length, int options);
VALUE rb_reg_new_str(VALUE source, int options);
VALUE rb_reg_regcomp(VALUE source);
VALUE rb_reg_alloc(void);
VALUE rb_reg_init_str(VALUE regexp, VALUE source, int options);
VALUE rb_reg_quote(VALUE text);
int rb_reg_options(VALUE regexp);
VALUE rb_reg_match(VALUE regexp, VALUE subject);
VALUE rb_reg_match2(VALUE regexp);
VALUE rb_reg_nth_defined(int index, VALUE match);
int rb_reg_backref_number(VALUE match, VALUE group);
VALUE rb_reg_nth_match(int index, VALUE match);
VALUE rb_reg_last_match(VALUE match);
VALUE rb_reg_match_pre(VALUE match);
VALUE rb_reg_match_post(VALUE match);
VALUE rb_reg_match_last(VALUE match);
void rb_match_busy(VALUE match);
VALUE rb_backref_get(void);
void rb_backref_set(VALUE match);
int rb_memcicmp(const void* left, const void* right, long length);

SHINKU_API_END
