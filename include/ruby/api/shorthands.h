/* Macros and inline functions over the API. */
#pragma once

#include "ruby/api/arrays.h"
#include "ruby/api/calls.h"
#include "ruby/api/classes.h"
#include "ruby/api/data.h"
#include "ruby/api/errors.h"
#include "ruby/api/hashes.h"
#include "ruby/api/memory.h"
#include "ruby/api/numbers.h"
#include "ruby/api/objects.h"
#include "ruby/api/strings.h"

/* Kinds of value. */
#define Qfalse ((VALUE)RUBY_Qfalse)
#define Qnil ((VALUE)RUBY_Qnil)
#define Qtrue ((VALUE)RUBY_Qtrue)
#define Qundef ((VALUE)RUBY_Qundef)
#define USE_FLONUM 1
#define FIXNUM_FLAG RUBY_FIXNUM_FLAG
#define FLONUM_FLAG RUBY_FLONUM_FLAG
#define FLONUM_MASK RUBY_FLONUM_MASK
#define SYMBOL_FLAG RUBY_SYMBOL_FLAG
#define IMMEDIATE_MASK RUBY_IMMEDIATE_MASK
SHINKU_INLINE bool RB_TEST(VALUE value) { return (value & ~Qnil) != 0; }
#define RB_TEST(value) RB_TEST((VALUE)(value))
#define RTEST RB_TEST
#define RB_NIL_P(value) ((VALUE)(value) == Qnil)
#define RB_UNDEF_P(value) ((VALUE)(value) == Qundef)
#define RB_FIXNUM_P(value) (((VALUE)(value)&RUBY_FIXNUM_FLAG) != 0)
#define RB_FLONUM_P(value) (((VALUE)(value)&RUBY_FLONUM_MASK) == RUBY_FLONUM_FLAG)
#define RB_STATIC_SYM_P(value) (((VALUE)(value)&0xff) == RUBY_SYMBOL_FLAG)
#define RB_IMMEDIATE_P(value) (((VALUE)(value)&RUBY_IMMEDIATE_MASK) != 0)
SHINKU_INLINE bool RB_NIL_OR_UNDEF_P(VALUE value) { return RB_NIL_P(value) || RB_UNDEF_P(value); }
SHINKU_INLINE bool RB_SPECIAL_CONST_P(VALUE value) { return RB_IMMEDIATE_P(value) || value == Qfalse; }
SHINKU_INLINE VALUE rb_special_const_p(VALUE value) { return RB_SPECIAL_CONST_P(value) ? Qtrue : Qfalse; }

#define RBASIC(object) ((struct RBasic*)(object))
SHINKU_INLINE enum ruby_value_type RB_BUILTIN_TYPE(VALUE object) {
  return (enum ruby_value_type)(RBASIC(object)->flags & RUBY_T_MASK);
}
SHINKU_INLINE bool shinku_is_object_of_type(VALUE value, int type) {
  return !RB_SPECIAL_CONST_P(value) && (int)RB_BUILTIN_TYPE(value) == type;
}
SHINKU_INLINE bool RB_DYNAMIC_SYM_P(VALUE value) { return shinku_is_object_of_type(value, T_SYMBOL); }
SHINKU_INLINE bool RB_SYMBOL_P(VALUE value) { return RB_STATIC_SYM_P(value) || RB_DYNAMIC_SYM_P(value); }
SHINKU_INLINE bool RB_INTEGER_TYPE_P(VALUE value) {
  return RB_FIXNUM_P(value) || shinku_is_object_of_type(value, T_BIGNUM);
}
SHINKU_INLINE bool RB_FLOAT_TYPE_P(VALUE value) {
  return RB_FLONUM_P(value) || shinku_is_object_of_type(value, T_FLOAT);
}
SHINKU_INLINE enum ruby_value_type rb_type(VALUE value) {
  if (!RB_SPECIAL_CONST_P(value)) return RB_BUILTIN_TYPE(value);
  if (RB_FIXNUM_P(value)) return T_FIXNUM;
  if (RB_FLONUM_P(value)) return T_FLOAT;
  if (RB_STATIC_SYM_P(value)) return T_SYMBOL;
  return value == Qnil ? T_NIL : value == Qtrue ? T_TRUE : value == Qfalse ? T_FALSE : T_UNDEF;
}
SHINKU_INLINE bool rb_type_p(VALUE value, int type) {
  return type < T_NIL && type != T_FLOAT ? shinku_is_object_of_type(value, type) : (int)rb_type(value) == type;
}
SHINKU_INLINE VALUE rb_class_of(VALUE value) {
  if (!RB_SPECIAL_CONST_P(value)) return RBASIC(value)->klass;
  if (RB_FIXNUM_P(value)) return rb_cInteger;
  if (RB_FLONUM_P(value)) return rb_cFloat;
  if (RB_STATIC_SYM_P(value)) return rb_cSymbol;
  return value == Qnil ? rb_cNilClass : value == Qtrue ? rb_cTrueClass : rb_cFalseClass;
}
SHINKU_INLINE bool RTYPEDDATA_P(VALUE object) { return (RBASIC(object)->flags & RUBY_TYPED_FL_IS_TYPED_DATA) != 0; }
SHINKU_INLINE void Check_Type(VALUE value, int type) {
  if (!rb_type_p(value, type) || (type == T_DATA && RTYPEDDATA_P(value))) rb_unexpected_type(value, type);
}
SHINKU_INLINE struct RBasic* shinku_claimed(VALUE sequence) {
  if (&shinku_threads_are_parallel && __builtin_expect(shinku_threads_are_parallel, 0)) shinku_claim(sequence);
  return RBASIC(sequence);
}
#define RB_SYMBOL_P RB_SYMBOL_P
#define RB_DYNAMIC_SYM_P RB_DYNAMIC_SYM_P
#define RB_INTEGER_TYPE_P RB_INTEGER_TYPE_P
#define RB_FLOAT_TYPE_P RB_FLOAT_TYPE_P
#define RTYPEDDATA_P RTYPEDDATA_P
#define Check_Type Check_Type
#define TYPE(value) ((int)rb_type((VALUE)(value)))
#define RB_TYPE_P(value, type) rb_type_p((VALUE)(value), type)
#define RB_BUILTIN_TYPE RB_BUILTIN_TYPE
#define CLASS_OF(value) rb_class_of((VALUE)(value))

/* Objects. */
#define RBASIC_CLASS(object) (RBASIC(object)->klass + 0)
#define RCLASS_SUPER rb_class_get_superclass
#define FL_FREEZE RUBY_FL_FREEZE
#define FL_SINGLETON RUBY_FL_SINGLETON
#define FL_SHAREABLE RUBY_FL_SHAREABLE
#define FL_EXIVAR RUBY_FL_EXIVAR
#define FL_TAINT RUBY_FL_TAINT
#define FL_UNTRUSTED RUBY_FL_UNTRUSTED
#define FL_FINALIZE RUBY_FL_FINALIZE
#define FL_PROMOTED RUBY_FL_PROMOTED
#define FL_WB_PROTECTED RUBY_FL_WB_PROTECTED
#define RB_FL_ABLE(object) (!RB_SPECIAL_CONST_P(object))
SHINKU_INLINE VALUE RB_FL_TEST(VALUE object, VALUE flags) {
  return RB_FL_ABLE(object) ? RBASIC(object)->flags & flags : 0;
}
SHINKU_INLINE bool RB_FL_ALL(VALUE object, VALUE flags) { return RB_FL_TEST(object, flags) == flags; }
SHINKU_INLINE void RB_FL_REVERSE(VALUE object, VALUE flags) {
  if (RB_FL_ABLE(object)) RBASIC(object)->flags ^= flags;
}
SHINKU_INLINE void RB_FL_UNSET(VALUE object, VALUE flags) { RB_FL_REVERSE(object, RB_FL_TEST(object, flags)); }
SHINKU_INLINE void RB_FL_SET(VALUE object, VALUE flags) {
  if (flags & FL_FREEZE) rb_obj_freeze_inline(object);
  RB_FL_REVERSE(object, flags & ~RB_FL_TEST(object, flags));
}
#define RB_FL_ANY(object, flags) (RB_FL_TEST(object, flags) != 0)
#define RB_FL_ANY_RAW RB_FL_ANY
#define RB_FL_ALL_RAW RB_FL_ALL
#define RB_FL_SET_RAW RB_FL_SET
#define RB_FL_UNSET_RAW RB_FL_UNSET
#define RB_FL_REVERSE_RAW RB_FL_REVERSE
#define RB_OBJ_SET_SHAREABLE rb_obj_set_shareable
#define RB_OBJ_SET_FROZEN_SHAREABLE(object) rb_obj_set_shareable(rb_obj_freeze(object))
#define RB_OBJ_WB_UNPROTECT rb_gc_writebarrier_unprotect
SHINKU_INLINE bool RB_OBJ_FROZEN(VALUE object) { return !RB_FL_ABLE(object) || RB_FL_TEST(object, FL_FREEZE); }
#define RB_OBJ_FROZEN_RAW RB_OBJ_FROZEN
#define RB_FL_TEST_RAW RB_FL_TEST
#define RB_OBJ_FREEZE rb_obj_freeze_inline
#define RB_OBJ_FREEZE_RAW rb_obj_freeze_inline
#define rb_check_frozen_inline rb_check_frozen
#define RB_OBJ_INIT_COPY(object, original) ((object) != (original) && (rb_obj_init_copy(object, original), 1))
SHINKU_INLINE VALUE rb_obj_written(VALUE owner, VALUE old_value, VALUE value, const char* file, int line) {
  (void)old_value, (void)file, (void)line;
  if (!RB_SPECIAL_CONST_P(value)) rb_gc_writebarrier(owner, value);
  return owner;
}
SHINKU_INLINE VALUE rb_obj_write(VALUE owner, VALUE* place, VALUE value, const char* file, int line) {
  *place = value;
  return rb_obj_written(owner, Qundef, value, file, line);
}
#define RB_OBJ_WRITE(owner, place, value) rb_obj_write((VALUE)(owner), (VALUE*)(place), (VALUE)(value), NULL, 0)
#define RB_OBJ_WRITTEN(owner, old_value, value) \
  rb_obj_written((VALUE)(owner), (VALUE)(old_value), (VALUE)(value), NULL, 0)
SHINKU_INLINE volatile VALUE* shinku_guard(volatile VALUE* place) {
  __asm__ __volatile__("" : : "m"(*place));
  return place;
}
#define RB_GC_GUARD(variable) (*__extension__({ shinku_guard(&(variable)); }))

/* Numbers. */
#define RUBY_FIXNUM_MAX (LONG_MAX / 2)
#define RUBY_FIXNUM_MIN (LONG_MIN / 2)
#define FIXNUM_MAX RUBY_FIXNUM_MAX
#define FIXNUM_MIN RUBY_FIXNUM_MIN
#define RB_POSFIXABLE(number) ((number) < RUBY_FIXNUM_MAX + 1)
#define RB_NEGFIXABLE(number) ((number) >= RUBY_FIXNUM_MIN)
#define RB_FIXABLE(number) (RB_POSFIXABLE(number) && RB_NEGFIXABLE(number))
#define RB_INT2FIX(number) ((VALUE)(long)(number) << 1 | RUBY_FIXNUM_FLAG)
#define RB_FIX2LONG(value) ((long)(value) >> 1)
#define RB_FIX2ULONG(value) ((unsigned long)RB_FIX2LONG(value))
SHINKU_INLINE VALUE RB_LONG2NUM(long number) { return RB_FIXABLE(number) ? RB_INT2FIX(number) : rb_int2inum(number); }
SHINKU_INLINE VALUE RB_ULONG2NUM(unsigned long number) {
  return number <= RUBY_FIXNUM_MAX ? RB_INT2FIX(number) : rb_uint2inum(number);
}
SHINKU_INLINE long RB_NUM2LONG(VALUE value) { return RB_FIXNUM_P(value) ? RB_FIX2LONG(value) : rb_num2long(value); }
SHINKU_INLINE long long RB_NUM2LL(VALUE value) { return RB_FIXNUM_P(value) ? RB_FIX2LONG(value) : rb_num2ll(value); }
SHINKU_INLINE int rb_long2int(long number) {
  if (number != (int)number) rb_out_of_int(number);
  return (int)number;
}
SHINKU_INLINE int RB_NUM2INT(VALUE value) { return rb_long2int(RB_NUM2LONG(value)); }
/* C++ libraries take the addresses of these. */
SHINKU_INLINE VALUE RB_INT2NUM(int number) { return RB_INT2FIX(number); }
SHINKU_INLINE VALUE RB_UINT2NUM(unsigned int number) { return RB_INT2FIX(number); }
#define RB_INT2NUM RB_INT2NUM
#define RB_UINT2NUM RB_UINT2NUM
#define RB_CHR2FIX(character) RB_INT2FIX((unsigned char)(character))
#define RB_ST2FIX RB_INT2FIX
#define RB_LONG2FIX RB_INT2FIX
#define RB_LL2NUM RB_LONG2NUM
#define RB_ULL2NUM RB_ULONG2NUM
#define RB_FIX2INT RB_NUM2INT
SHINKU_INLINE unsigned int RB_NUM2UINT(VALUE value) { return (unsigned int)rb_num2uint(value); }
#define RB_NUM2UINT RB_NUM2UINT
#define RB_FIX2UINT RB_NUM2UINT
#define RB_NUM2SHORT rb_num2short
#define RB_FIX2SHORT rb_num2short
#define RB_NUM2USHORT rb_num2ushort
#define RB_NUM2ULONG rb_num2ulong
#define RB_NUM2ULL rb_num2ull
#define RB_SIZE2NUM RB_ULONG2NUM
#define RB_SSIZE2NUM RB_LONG2NUM
#define RB_NUM2SIZE rb_num2ulong
#define RB_NUM2SSIZE RB_NUM2LONG
#define SIZET2NUM RB_ULONG2NUM
#define NUM2SIZET RB_NUM2ULONG
#define SSIZET2NUM RB_LONG2NUM
#define NUM2SSIZET RB_NUM2LONG
#define OFFT2NUM RB_LONG2NUM
#define USHORT2NUM RB_UINT2NUM
#define PTR2NUM(pointer) RB_ULONG2NUM((unsigned long)(pointer))
#define NUM2PTR(value) ((void*)RB_NUM2ULONG(value))
#define NUM2OFFT RB_NUM2LONG
#define TIMET2NUM RB_LONG2NUM
#define NUM2TIMET RB_NUM2LONG
#define PIDT2NUM RB_INT2NUM
#define NUM2PIDT RB_NUM2INT
#define UIDT2NUM RB_UINT2NUM
#define NUM2UIDT RB_NUM2UINT
#define GIDT2NUM RB_UINT2NUM
#define NUM2GIDT RB_NUM2UINT
#define MODET2NUM RB_UINT2NUM
#define NUM2MODET RB_NUM2UINT
#define DEVT2NUM RB_ULONG2NUM
#define NUM2DEVT RB_NUM2ULONG
#define RLIM2NUM RB_ULONG2NUM
#define NUM2RLIM RB_NUM2ULONG
#define CLOCKID2NUM RB_INT2NUM
#define NUM2CLOCKID RB_NUM2INT
#define DBL2NUM rb_float_new
#define NUM2DBL rb_num2dbl
#define RFLOAT_VALUE rb_float_value
#define RBIGNUM_SIGN rb_big_sign
#define RBIGNUM_POSITIVE_P(integer) (rb_big_sign(integer) != 0)
#define RBIGNUM_NEGATIVE_P(integer) (rb_big_sign(integer) == 0)
#define rb_Rational1(number) rb_Rational(number, RB_INT2FIX(1))
#define rb_rational_new1(number) rb_rational_new(number, RB_INT2FIX(1))
#define rb_Complex1(real) rb_Complex(real, RB_INT2FIX(0))
#define rb_complex_new1(real) rb_complex_new(real, RB_INT2FIX(0))
#define PRIdVALUE "ld"
#define PRIuVALUE "lu"
#define PRIoVALUE "lo"
#define PRIxVALUE "lx"
#define PRIXVALUE "lX"
#define PRIdSIZE "zd"
#define PRIiSIZE "zi"
#define PRIuSIZE "zu"
#define PRIxSIZE "zx"
#define PRIXSIZE "zX"
#define PRIdPTRDIFF "td"
#define PRIuPTRDIFF "tu"
#define PRIxPTRDIFF "tx"

/* Strings and symbols. */
#define RSTRING(string) ((struct RString*)(string))
SHINKU_INLINE long RSTRING_LEN(VALUE string) { return RSTRING(shinku_claimed(string))->len; }
SHINKU_INLINE char* RSTRING_PTR(VALUE string) {
  return shinku_claimed(string)->flags & RSTRING_NOEMBED ? RSTRING(string)->as.heap.ptr : (char*)&RSTRING(string)->as;
}
SHINKU_INLINE char RB_NUM2CHR(VALUE value) {
  return rb_type_p(value, T_STRING) && RSTRING_LEN(value) > 0 ? *RSTRING_PTR(value) : (char)(RB_NUM2INT(value) & 0xff);
}
SHINKU_INLINE char* RSTRING_END(VALUE string) { return RSTRING_PTR(string) + RSTRING_LEN(string); }
#define RSTRING_LEN RSTRING_LEN
#define RSTRING_PTR RSTRING_PTR
#define RSTRING_END RSTRING_END
#define RSTRING_LENINT(string) rb_long2int(RSTRING_LEN(string))
#define RSTRING_GETMEM(string, pointer, length) \
  __extension__({                               \
    VALUE shinku_string = (string);             \
    (pointer) = RSTRING_PTR(shinku_string);     \
    (length) = RSTRING_LEN(shinku_string);      \
  })
#define StringValue(variable) rb_string_value(&(variable))
#define StringValuePtr(variable) rb_string_value_ptr(&(variable))
#define StringValueCStr(variable) rb_string_value_cstr(&(variable))
#define SafeStringValue StringValue
#define ExportStringValue(variable) ((variable) = rb_str_export(StringValue(variable)))
#define FilePathValue(variable) (RB_GC_GUARD(variable) = rb_get_path(variable))
#define FilePathStringValue FilePathValue
#define rb_strlen_lit(text) (sizeof(text "") - 1)
#define rb_str_new_lit(text) rb_str_new(text, rb_strlen_lit(text))
#define rb_usascii_str_new_lit(text) rb_usascii_str_new(text, rb_strlen_lit(text))
#define rb_utf8_str_new_lit(text) rb_utf8_str_new(text, rb_strlen_lit(text))
#define RREGEXP(regexp) ((struct RRegexp*)(regexp))
#define RREGEXP_PTR(regexp) (RREGEXP(regexp)->ptr)
#define RREGEXP_SRC(regexp) (RREGEXP(regexp)->src)
#define RMATCH(match) ((struct RMatch*)(match))
#define RFILE(io) ((struct RFile*)(io))
#define RREGEXP_SRC_PTR(regexp) RSTRING_PTR(RREGEXP_SRC(regexp))
#define RREGEXP_SRC_LEN(regexp) RSTRING_LEN(RREGEXP_SRC(regexp))
#define RREGEXP_SRC_END(regexp) RSTRING_END(RREGEXP_SRC(regexp))
#define RB_ID2SYM rb_id2sym
#define RB_SYM2ID rb_sym2id
SHINKU_INLINE ID shinku_intern_once(ID* cache, const char* name) {
  return *cache ? *cache : (*cache = rb_intern(name));
}
#define RUBY_CONST_ID(variable, name)                  \
  do {                                                 \
    static ID shinku_id;                               \
    (variable) = shinku_intern_once(&shinku_id, name); \
  } while (0)
#define CONST_ID RUBY_CONST_ID
SHINKU_INLINE ID rb_intern_const(const char* name) { return rb_intern(name); }
#ifndef __cplusplus
#define rb_intern(name)                         \
  (__builtin_constant_p(name) ? __extension__({ \
    static ID shinku_id;                        \
    shinku_intern_once(&shinku_id, name);       \
  })                                            \
                              : (rb_intern)(name))
#endif

/* Characters, as ASCII has them in any locale. */
SHINKU_INLINE int rb_isascii(int c) { return c >= 0 && c < 128; }
SHINKU_INLINE int rb_isupper(int c) { return c >= 'A' && c <= 'Z'; }
SHINKU_INLINE int rb_islower(int c) { return c >= 'a' && c <= 'z'; }
SHINKU_INLINE int rb_isdigit(int c) { return c >= '0' && c <= '9'; }
SHINKU_INLINE int rb_isalpha(int c) { return rb_isupper(c) || rb_islower(c); }
SHINKU_INLINE int rb_isalnum(int c) { return rb_isalpha(c) || rb_isdigit(c); }
SHINKU_INLINE int rb_tolower(int c) { return rb_isupper(c) ? c | 0x20 : c; }
SHINKU_INLINE int rb_toupper(int c) { return rb_islower(c) ? c & ~0x20 : c; }
SHINKU_INLINE int rb_isxdigit(int c) { return rb_isdigit(c) || (rb_tolower(c) >= 'a' && rb_tolower(c) <= 'f'); }
SHINKU_INLINE int rb_isblank(int c) { return c == ' ' || c == '\t'; }
SHINKU_INLINE int rb_isspace(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
SHINKU_INLINE int rb_isprint(int c) { return c >= ' ' && c <= '~'; }
SHINKU_INLINE int rb_isgraph(int c) { return c > ' ' && c <= '~'; }
SHINKU_INLINE int rb_ispunct(int c) { return rb_isgraph(c) && !rb_isalnum(c); }
SHINKU_INLINE int rb_iscntrl(int c) { return rb_isascii(c) && !rb_isprint(c); }
#define ISASCII(c) rb_isascii(c)
#define ISUPPER(c) rb_isupper(c)
#define ISLOWER(c) rb_islower(c)
#define ISDIGIT(c) rb_isdigit(c)
#define ISALPHA(c) rb_isalpha(c)
#define ISALNUM(c) rb_isalnum(c)
#define ISXDIGIT(c) rb_isxdigit(c)
#define ISBLANK(c) rb_isblank(c)
#define ISSPACE(c) rb_isspace(c)
#define ISPRINT(c) rb_isprint(c)
#define ISGRAPH(c) rb_isgraph(c)
#define ISPUNCT(c) rb_ispunct(c)
#define ISCNTRL(c) rb_iscntrl(c)
#define TOLOWER(c) rb_tolower(c)
#define TOUPPER(c) rb_toupper(c)
#define STRCASECMP st_locale_insensitive_strcasecmp
#define STRNCASECMP st_locale_insensitive_strncasecmp
#define STRTOUL ruby_strtoul

/* Collections. */
#define RARRAY(array) ((struct RArray*)(array))
SHINKU_INLINE long rb_array_len(VALUE array) {
  VALUE flags = shinku_claimed(array)->flags;
  return flags & RARRAY_EMBED_FLAG ? (long)((flags & RARRAY_EMBED_LEN_MASK) >> RARRAY_EMBED_LEN_SHIFT)
                                   : RARRAY(array)->as.heap.len;
}
SHINKU_INLINE const VALUE* rb_array_const_ptr(VALUE array) {
  return shinku_claimed(array)->flags & RARRAY_EMBED_FLAG ? (const VALUE*)&RARRAY(array)->as
                                                          : RARRAY(array)->as.heap.ptr;
}
SHINKU_INLINE VALUE* RARRAY_PTR(VALUE array) {
  rb_gc_writebarrier_unprotect(array);
  return (VALUE*)rb_array_const_ptr(array);
}
SHINKU_INLINE VALUE shinku_array_at(VALUE array, long index) {
  return (unsigned long)index < (unsigned long)rb_array_len(array) ? rb_array_const_ptr(array)[index] : Qnil;
}
#define RARRAY_LEN rb_array_len
#define RARRAY_LENINT(array) rb_long2int(rb_array_len(array))
#define RARRAY_CONST_PTR rb_array_const_ptr
#define RARRAY_PTR RARRAY_PTR
#define RARRAY_AREF shinku_array_at
#define RARRAY_ASET rb_ary_store
#define RARRAY_PTR_USE(array, pointer, statement) \
  do {                                            \
    VALUE* pointer = RARRAY_PTR(array);           \
    statement;                                    \
  } while (0)
#define RHASH_TBL(hash) rb_hash_tbl(hash, __FILE__, __LINE__)
#define RHASH_SIZE rb_hash_size_num
#define RHASH_EMPTY_P(hash) (rb_hash_size_num(hash) == 0)
#define RHASH_SET_IFNONE rb_hash_set_ifnone
#define rb_hash_uint rb_st_hash_uint
#define rb_hash_end rb_st_hash_end
#define RSTRUCT_LEN(record) RB_NUM2LONG(rb_struct_size(record))
#define RSTRUCT_GET(record, index) rb_struct_aref(record, RB_INT2NUM(index))
#define RSTRUCT_SET(record, index, value) rb_struct_aset(record, RB_INT2NUM(index), value)

/* Wrapped structures. */
#define RDATA(object) ((struct RData*)(object))
#define RTYPEDDATA(object) ((struct RTypedData*)(object))
#define DATA_PTR(object) (RDATA(object)->data)
#define RTYPEDDATA_DATA(object) (RTYPEDDATA(object)->data)
#define RTYPEDDATA_TYPE(object) ((const rb_data_type_t*)(RTYPEDDATA(object)->type & TYPED_DATA_PTR_MASK))
#define RTYPEDDATA_EMBEDDED_P(object) ((RTYPEDDATA(object)->type & TYPED_DATA_EMBEDDED) != 0)
SHINKU_INLINE void* RTYPEDDATA_GET_DATA(VALUE object) {
  return RTYPEDDATA_EMBEDDED_P(object) ? (void*)&RTYPEDDATA_DATA(object) : RTYPEDDATA_DATA(object);
}
SHINKU_INLINE void* shinku_typed_data(VALUE object, const rb_data_type_t* type) {
  bool is_exact = rb_type_p(object, T_DATA) && RTYPEDDATA_P(object) && RTYPEDDATA_TYPE(object) == type;
  return is_exact ? RTYPEDDATA_GET_DATA(object) : rb_check_typeddata(object, type);
}
SHINKU_INLINE void* rb_data_object_get(VALUE object) {
  Check_Type(object, T_DATA);
  return DATA_PTR(object);
}
SHINKU_INLINE VALUE rb_data_typed_object_make(VALUE klass, const rb_data_type_t* type, void** data, size_t bytes) {
  VALUE object = rb_data_typed_object_zalloc(klass, bytes, type);
  *data = RTYPEDDATA_GET_DATA(object);
  return object;
}
SHINKU_INLINE VALUE rb_data_object_make(VALUE klass, RUBY_DATA_FUNC dmark, RUBY_DATA_FUNC dfree, void** data,
                                        size_t bytes) {
  VALUE object = rb_data_object_zalloc(klass, bytes, dmark, dfree);
  *data = DATA_PTR(object);
  return object;
}
#define Check_TypedStruct(object, type) rb_check_typeddata((VALUE)(object), type)
#define TypedData_Wrap_Struct(klass, type, pointer) rb_data_typed_object_wrap(klass, pointer, type)
#define TypedData_Get_Struct(object, structure, type, pointer) ((pointer) = (structure*)shinku_typed_data(object, type))
#define SHINKU_MAKE_STRUCT(allocation, data_of, structure, pointer) \
  __extension__({                                                   \
    VALUE shinku_object = allocation;                               \
    (pointer) = (structure*)data_of(shinku_object);                 \
    (void)(pointer);                                                \
    shinku_object;                                                  \
  })
#define TypedData_Make_Struct(klass, structure, type, pointer)                                                    \
  SHINKU_MAKE_STRUCT(rb_data_typed_object_zalloc(klass, sizeof(structure), type), RTYPEDDATA_GET_DATA, structure, \
                     pointer)
#define Data_Wrap_Struct(klass, mark, free, pointer) \
  rb_data_object_wrap(klass, pointer, (RUBY_DATA_FUNC)(mark), (RUBY_DATA_FUNC)(free))
#define Data_Get_Struct(object, structure, pointer) ((pointer) = (structure*)rb_data_object_get(object))
#define Data_Make_Struct(klass, structure, mark, free, pointer)                                                       \
  SHINKU_MAKE_STRUCT(rb_data_object_zalloc(klass, sizeof(structure), (RUBY_DATA_FUNC)(mark), (RUBY_DATA_FUNC)(free)), \
                     DATA_PTR, structure, pointer)

/* Memory. */
#define RB_ALLOC(type) ((type*)ruby_xmalloc(sizeof(type)))
#define RB_ALLOC_N(type, count) ((type*)ruby_xmalloc2(count, sizeof(type)))
#define RB_ZALLOC(type) RB_ZALLOC_N(type, 1)
#define RB_ZALLOC_N(type, count) ((type*)ruby_xcalloc(count, sizeof(type)))
#define RB_REALLOC_N(pointer, type, count) ((pointer) = (type*)ruby_xrealloc2((void*)(pointer), count, sizeof(type)))
#define ALLOCA_N(type, count) ((type*)alloca(sizeof(type) * (count)))
#define RUBY_ALLOCV_LIMIT 1024
SHINKU_INLINE void* rb_alloc_tmp_buffer2(volatile VALUE* holder, long count, size_t size) {
  long bytes;
  if (__builtin_mul_overflow(count, size, &bytes)) ruby_malloc_size_overflow(count, size);
  return rb_alloc_tmp_buffer(holder, bytes);
}
#define RB_ALLOCV(holder, bytes) ((void*)RB_ALLOCV_N(char, holder, bytes))
#define RB_ALLOCV_N(type, holder, count)                                                      \
  ((size_t)(count) < RUBY_ALLOCV_LIMIT / sizeof(type) ? ((holder) = 0, ALLOCA_N(type, count)) \
                                                      : (type*)rb_alloc_tmp_buffer2(&(holder), count, sizeof(type)))
#define RB_ALLOCV_END(holder) rb_free_tmp_buffer(&(holder))
#define MEMZERO(pointer, type, count) memset(pointer, 0, sizeof(type) * (size_t)(count))
#define MEMCPY(target, source, type, count) memcpy(target, source, sizeof(type) * (size_t)(count))
#define MEMMOVE(target, source, type, count) memmove(target, source, sizeof(type) * (size_t)(count))
#define MEMCMP(left, right, type, count) memcmp(left, right, sizeof(type) * (size_t)(count))

/* Methods and calls. */
#define RUBY_METHOD_FUNC(function) ((VALUE(*)(ANYARGS))(shinku_any_function)(function))
#ifdef __cplusplus
#define SHINKU_METHOD(function, arity) shinku_method<(__builtin_constant_p(arity) ? (arity) : 0)>(function)
#else
#define SHINKU_METHOD(function, arity) (shinku_any_function)(function)
#endif
#define rb_define_method(owner, name, function, arity) \
  rb_define_method(owner, name, SHINKU_METHOD(function, arity), arity)
#define rb_define_method_id(owner, name, function, arity) \
  rb_define_method_id(owner, name, SHINKU_METHOD(function, arity), arity)
#define rb_define_private_method(owner, name, function, arity) \
  rb_define_private_method(owner, name, SHINKU_METHOD(function, arity), arity)
#define rb_define_protected_method(owner, name, function, arity) \
  rb_define_protected_method(owner, name, SHINKU_METHOD(function, arity), arity)
#define rb_define_singleton_method(owner, name, function, arity) \
  rb_define_singleton_method(owner, name, SHINKU_METHOD(function, arity), arity)
#define rb_define_module_function(owner, name, function, arity) \
  rb_define_module_function(owner, name, SHINKU_METHOD(function, arity), arity)
#define rb_define_global_function(name, function, arity) \
  rb_define_global_function(name, SHINKU_METHOD(function, arity), arity)
SHINKU_INLINE int rb_check_arity(int argc, int minimum, int maximum) {
  if (argc < minimum || (maximum != UNLIMITED_ARGUMENTS && argc > maximum)) rb_error_arity(argc, minimum, maximum);
  return argc;
}
#define SIZED_ENUMERATOR_KW(receiver, argc, argv, size, keywords)                      \
  rb_enumeratorize_with_size_kw(receiver, rb_id2sym(rb_frame_this_func()), argc, argv, \
                                (rb_enumerator_size_func*)(shinku_any_function)(size), keywords)
#define SIZED_ENUMERATOR(receiver, argc, argv, size) \
  SIZED_ENUMERATOR_KW(receiver, argc, argv, size, RB_PASS_CALLED_KEYWORDS)
#define RETURN_SIZED_ENUMERATOR_KW(receiver, argc, argv, size, keywords)                       \
  do {                                                                                         \
    if (!rb_block_given_p()) return SIZED_ENUMERATOR_KW(receiver, argc, argv, size, keywords); \
  } while (0)
#define RETURN_SIZED_ENUMERATOR(receiver, argc, argv, size) \
  RETURN_SIZED_ENUMERATOR_KW(receiver, argc, argv, size, RB_PASS_CALLED_KEYWORDS)
#define RETURN_ENUMERATOR_KW(receiver, argc, argv, keywords) \
  RETURN_SIZED_ENUMERATOR_KW(receiver, argc, argv, 0, keywords)
#define RETURN_ENUMERATOR(receiver, argc, argv) RETURN_SIZED_ENUMERATOR(receiver, argc, argv, 0)
#define RB_EXT_RACTOR_SAFE(is_safe) rb_ext_ractor_safe(is_safe)
#define InitVM(name)          \
  {                           \
    void InitVM_##name(void); \
    InitVM_##name();          \
  }

/* Global variables. */
#define ruby_verbose (*rb_ruby_verbose_ptr())
#define ruby_debug (*rb_ruby_debug_ptr())
#define rb_argv rb_get_argv()
#define rb_fd_ptr(set) ((set)->fdset)
#define rb_fd_max(set) ((set)->maxfd)
#define rb_fd_init_copy(target, source) (rb_fd_init(target), rb_fd_dup(target, source))
typedef pid_t rb_pid_t;
typedef uid_t rb_uid_t;
typedef gid_t rb_gid_t;
typedef off_t rb_off_t;
typedef mode_t rb_mode_t;
typedef VALUE rb_blocking_function_t(void* data);
