/* Macros and inline functions over the API, and its older names. */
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
#define IMMEDIATE_MASK RUBY_IMMEDIATE_MASK
#define RB_TEST(value) (((VALUE)(value) & ~Qnil) != 0)
#define RTEST RB_TEST
#define RB_NIL_P(value) ((VALUE)(value) == Qnil)
#define RB_UNDEF_P(value) ((VALUE)(value) == Qundef)
#define RB_FIXNUM_P(value) (((VALUE)(value) & RUBY_FIXNUM_FLAG) != 0)
#define RB_FLONUM_P(value) (((VALUE)(value) & RUBY_FLONUM_MASK) == RUBY_FLONUM_FLAG)
#define RB_SYMBOL_P(value) (((VALUE)(value) & 0xff) == RUBY_SYMBOL_FLAG)
#define RB_STATIC_SYM_P RB_SYMBOL_P
#define RB_DYNAMIC_SYM_P(value) ((void)(value), false)
#define RB_IMMEDIATE_P(value) (((VALUE)(value) & RUBY_IMMEDIATE_MASK) != 0)
SHINKU_INLINE bool RB_NIL_OR_UNDEF_P(VALUE value) { return RB_NIL_P(value) || RB_UNDEF_P(value); }
SHINKU_INLINE bool RB_SPECIAL_CONST_P(VALUE value) { return RB_IMMEDIATE_P(value) || value == Qfalse; }
SHINKU_INLINE VALUE rb_special_const_p(VALUE value) { return RB_SPECIAL_CONST_P(value) ? Qtrue : Qfalse; }

SHINKU_INLINE int shinku_cell_type(VALUE value) {
  return RB_SPECIAL_CONST_P(value) ? 0 : ((const struct shinku_cell*)value)->type;
}
SHINKU_INLINE bool RB_INTEGER_TYPE_P(VALUE value) { return RB_FIXNUM_P(value) || shinku_cell_type(value) == SHINKU_CELL_BIGNUM; }
SHINKU_INLINE bool RB_FLOAT_TYPE_P(VALUE value) { return RB_FLONUM_P(value) || shinku_cell_type(value) == SHINKU_CELL_FLOAT; }
SHINKU_INLINE enum ruby_value_type rb_type(VALUE value) {
  if (RB_FIXNUM_P(value)) return T_FIXNUM;
  return shinku_cell_type(value) == SHINKU_CELL_STRING ? T_STRING : shinku_type_of(value);
}
SHINKU_INLINE bool rb_type_p(VALUE value, int type) {
  switch (type) {
    case T_NIL: return RB_NIL_P(value);
    case T_FIXNUM: return RB_FIXNUM_P(value);
    case T_SYMBOL: return RB_SYMBOL_P(value);
    case T_FLOAT: return RB_FLOAT_TYPE_P(value);
    case T_STRING: return shinku_cell_type(value) == SHINKU_CELL_STRING;
    case T_ARRAY: return shinku_cell_type(value) == SHINKU_CELL_ARRAY;
    case T_HASH: return shinku_cell_type(value) == SHINKU_CELL_HASH;
    case T_BIGNUM: return shinku_cell_type(value) == SHINKU_CELL_BIGNUM;
    default: return (int)shinku_type_of(value) == type;
  }
}
SHINKU_INLINE void Check_Type(VALUE value, int type) {
  if (type == T_DATA || !rb_type_p(value, type)) rb_check_type(value, type);
}
#define Check_Type Check_Type
#define TYPE(value) ((int)rb_type((VALUE)(value)))
#define RB_TYPE_P(value, type) rb_type_p((VALUE)(value), type)
#define RB_BUILTIN_TYPE rb_type
#define CLASS_OF(value) rb_class_of((VALUE)(value))

/* Objects. */
#define RBASIC(object) ((struct RBasic*)(object))
#define RBASIC_CLASS CLASS_OF
#define RCLASS_SUPER rb_class_get_superclass
#define FL_FREEZE RUBY_FL_FREEZE
#define FL_USER0 ((VALUE)1 << 47)
#define RB_FL_ABLE(object) (!RB_SPECIAL_CONST_P(object))
SHINKU_INLINE VALUE RB_FL_TEST(VALUE object, VALUE flags) { return RB_FL_ABLE(object) ? RBASIC(object)->flags & flags : 0; }
SHINKU_INLINE bool RB_OBJ_FROZEN(VALUE object) { return !RB_FL_ABLE(object) || RB_FL_TEST(object, FL_FREEZE); }
#define RB_OBJ_FROZEN_RAW RB_OBJ_FROZEN
#define RB_FL_TEST_RAW RB_FL_TEST
#define RB_OBJ_FREEZE rb_obj_freeze_inline
#define RB_OBJ_FREEZE_RAW rb_obj_freeze_inline
#define rb_check_frozen_inline rb_check_frozen
#define OBJ_INIT_COPY(object, original) ((object) != (original) && (rb_obj_init_copy(object, original), 1))
SHINKU_INLINE VALUE rb_obj_written(VALUE owner, VALUE value) {
  if (((const struct shinku_cell*)owner)->barrier) rb_gc_writebarrier(owner, value);
  return owner;
}
SHINKU_INLINE VALUE rb_obj_write(VALUE owner, VALUE* place, VALUE value) {
  rb_obj_written(owner, value);
  *place = value;
  return owner;
}
#define RB_OBJ_WRITE(owner, place, value) rb_obj_write((VALUE)(owner), (VALUE*)(place), (VALUE)(value))
#define RB_OBJ_WRITTEN(owner, old_value, value) ((void)(old_value), rb_obj_written((VALUE)(owner), (VALUE)(value)))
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
SHINKU_INLINE VALUE RB_ULONG2NUM(unsigned long number) { return number <= RUBY_FIXNUM_MAX ? RB_INT2FIX(number) : rb_uint2inum(number); }
SHINKU_INLINE long RB_NUM2LONG(VALUE value) { return RB_FIXNUM_P(value) ? RB_FIX2LONG(value) : rb_num2long(value); }
SHINKU_INLINE int rb_long2int(long number) {
  if (number != (int)number) rb_out_of_int(number);
  return (int)number;
}
SHINKU_INLINE int RB_NUM2INT(VALUE value) { return rb_long2int(RB_NUM2LONG(value)); }
SHINKU_INLINE char RB_NUM2CHR(VALUE value) {
  bool is_text = rb_type_p(value, T_STRING) && ((const struct shinku_sequence*)value)->length > 0;
  return is_text ? *shinku_string_pointer(value) : (char)(RB_NUM2INT(value) & 0xff);
}
#define RB_INT2NUM(number) RB_INT2FIX((int)(number))
#define RB_UINT2NUM(number) RB_INT2FIX((unsigned int)(number))
#define RB_CHR2FIX(character) RB_INT2FIX((unsigned char)(character))
#define RB_ST2FIX RB_INT2FIX
#define RB_LONG2FIX RB_INT2FIX
#define RB_LL2NUM RB_LONG2NUM
#define RB_ULL2NUM RB_ULONG2NUM
#define RB_FIX2INT RB_NUM2INT
#define RB_NUM2UINT(value) ((unsigned int)rb_num2uint(value))
#define RB_FIX2UINT RB_NUM2UINT
#define RB_NUM2SHORT rb_num2short
#define RB_FIX2SHORT rb_num2short
#define RB_NUM2USHORT rb_num2ushort
#define RB_NUM2ULONG rb_num2ulong
#define RB_NUM2LL rb_num2ll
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
#define PRIxVALUE "lx"
#define PRIdSIZE "zd"
#define PRIuSIZE "zu"
#define PRIxSIZE "zx"
#define PRIdPTRDIFF "td"

/* Strings and symbols. */
SHINKU_INLINE long RSTRING_LEN(VALUE string) { return ((const struct shinku_sequence*)string)->length; }
SHINKU_INLINE char* RSTRING_PTR(VALUE string) {
  const struct shinku_sequence* parts = (const struct shinku_sequence*)string;
  return parts->cell.flags & SHINKU_STRING_EXPOSED ? (char*)parts->data : shinku_string_pointer(string);
}
SHINKU_INLINE char* RSTRING_END(VALUE string) { return RSTRING_PTR(string) + RSTRING_LEN(string); }
#define RSTRING_LEN RSTRING_LEN
#define RSTRING_PTR RSTRING_PTR
#define RSTRING_END RSTRING_END
#define RSTRING_LENINT(string) rb_long2int(RSTRING_LEN(string))
#define RSTRING_GETMEM(string, pointer, length) \
  __extension__({ VALUE shinku_string = (string); (pointer) = RSTRING_PTR(shinku_string); (length) = RSTRING_LEN(shinku_string); })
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
#define rb_str_tmp_new(length) rb_str_new(NULL, length)
#define RREGEXP_SRC(regexp) rb_funcallv(regexp, rb_intern("source"), 0, NULL)
#define RREGEXP_SRC_PTR(regexp) RSTRING_PTR(RREGEXP_SRC(regexp))
#define RREGEXP_SRC_LEN(regexp) RSTRING_LEN(RREGEXP_SRC(regexp))
#define RB_ID2SYM rb_id2sym
#define RB_SYM2ID rb_sym2id
SHINKU_INLINE ID shinku_intern_once(ID* cache, const char* name) { return *cache ? *cache : (*cache = rb_intern(name)); }
#define RUBY_CONST_ID(variable, name) do { static ID shinku_id; (variable) = shinku_intern_once(&shinku_id, name); } while (0)
#define CONST_ID RUBY_CONST_ID
SHINKU_INLINE ID rb_intern_const(const char* name) { return rb_intern(name); }
#ifndef __cplusplus
#define rb_intern(name) \
  (__builtin_constant_p(name) ? __extension__({ static ID shinku_id; shinku_intern_once(&shinku_id, name); }) : (rb_intern)(name))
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
#define STRTOUL strtoul

/* Collections. */
SHINKU_INLINE long rb_array_len(VALUE array) { return ((const struct shinku_sequence*)array)->length; }
SHINKU_INLINE const VALUE* rb_array_const_ptr(VALUE array) { return (const VALUE*)((const struct shinku_sequence*)array)->data; }
#define RARRAY_LEN rb_array_len
#define RARRAY_LENINT(array) rb_long2int(rb_array_len(array))
#define RARRAY_CONST_PTR rb_array_const_ptr
#define RARRAY_PTR rb_ary_ptr_use_start
#define RARRAY_AREF rb_ary_entry
#define RARRAY_ASET rb_ary_store
#define RARRAY_PTR_USE(array, pointer, statement) do { VALUE* pointer = RARRAY_PTR(array); statement; } while (0)
#define RHASH_SIZE rb_hash_size_num
#define RHASH_EMPTY_P(hash) (rb_hash_size_num(hash) == 0)
#define RHASH_SET_IFNONE rb_hash_set_ifnone
#define rb_hash_end(code) ((st_index_t)(code))
#define RSTRUCT_LEN(record) RB_NUM2LONG(rb_struct_size(record))
#define RSTRUCT_GET(record, index) rb_struct_aref(record, RB_INT2NUM(index))
#define RSTRUCT_SET(record, index, value) rb_struct_aset(record, RB_INT2NUM(index), value)

/* Wrapped structures. */
#define RDATA(object) ((struct RData*)(object))
#define RTYPEDDATA RDATA
#define DATA_PTR(object) (RDATA(object)->data)
#define RTYPEDDATA_DATA DATA_PTR
#define RTYPEDDATA_GET_DATA DATA_PTR
#define RTYPEDDATA_TYPE shinku_data_type_of
#define RTYPEDDATA_P(object) (shinku_data_type_of(object) != NULL)
#define Check_TypedStruct(object, type) rb_check_typeddata((VALUE)(object), type)
#define TypedData_Wrap_Struct(klass, type, pointer) rb_data_typed_object_wrap(klass, pointer, type)
#define TypedData_Get_Struct(object, structure, type, pointer) ((pointer) = (structure*)rb_check_typeddata(object, type))
#define SHINKU_MAKE_STRUCT(allocation, structure, pointer) \
  __extension__({ VALUE shinku_object = allocation; (pointer) = (structure*)DATA_PTR(shinku_object); (void)(pointer); shinku_object; })
#define TypedData_Make_Struct(klass, structure, type, pointer) \
  SHINKU_MAKE_STRUCT(rb_data_typed_object_zalloc(klass, sizeof(structure), type), structure, pointer)
#define Data_Wrap_Struct(klass, mark, free, pointer) rb_data_object_wrap(klass, pointer, (RUBY_DATA_FUNC)(mark), (RUBY_DATA_FUNC)(free))
#define Data_Get_Struct(object, structure, pointer) ((pointer) = (structure*)rb_data_object_get(object))
#define Data_Make_Struct(klass, structure, mark, free, pointer) \
  SHINKU_MAKE_STRUCT(rb_data_object_zalloc(klass, sizeof(structure), (RUBY_DATA_FUNC)(mark), (RUBY_DATA_FUNC)(free)), structure, pointer)

/* Memory. */
#define RB_ALLOC(type) ((type*)ruby_xmalloc(sizeof(type)))
#define RB_ALLOC_N(type, count) ((type*)ruby_xmalloc2(count, sizeof(type)))
#define RB_ZALLOC(type) RB_ZALLOC_N(type, 1)
#define RB_ZALLOC_N(type, count) ((type*)ruby_xcalloc(count, sizeof(type)))
#define RB_REALLOC_N(pointer, type, count) ((pointer) = (type*)ruby_xrealloc2((void*)(pointer), count, sizeof(type)))
#define ALLOCA_N(type, count) ((type*)alloca(sizeof(type) * (count)))
#define RUBY_ALLOCV_LIMIT 1024
#define RB_ALLOCV(holder, bytes) ((void*)RB_ALLOCV_N(char, holder, bytes))
#define RB_ALLOCV_N(type, holder, count) \
  ((size_t)(count) < RUBY_ALLOCV_LIMIT / sizeof(type) ? ((holder) = 0, ALLOCA_N(type, count)) : (type*)rb_alloc_tmp_buffer2(&(holder), count, sizeof(type)))
#define RB_ALLOCV_END(holder) rb_free_tmp_buffer(&(holder))
#define MEMZERO(pointer, type, count) memset(pointer, 0, sizeof(type) * (size_t)(count))
#define MEMCPY(target, source, type, count) memcpy(target, source, sizeof(type) * (size_t)(count))
#define MEMMOVE(target, source, type, count) memmove(target, source, sizeof(type) * (size_t)(count))
#define MEMCMP(left, right, type, count) memcmp(left, right, sizeof(type) * (size_t)(count))

/* Methods and calls. */
#define RUBY_METHOD_FUNC(function) ((VALUE(*)(ANYARGS))(shinku_any_function)(function))
#define rb_define_method(owner, name, function, arity) rb_define_method(owner, name, (shinku_any_function)(function), arity)
#define rb_define_method_id(owner, name, function, arity) rb_define_method_id(owner, name, (shinku_any_function)(function), arity)
#define rb_define_private_method(owner, name, function, arity) rb_define_private_method(owner, name, (shinku_any_function)(function), arity)
#define rb_define_protected_method(owner, name, function, arity) rb_define_protected_method(owner, name, (shinku_any_function)(function), arity)
#define rb_define_singleton_method(owner, name, function, arity) rb_define_singleton_method(owner, name, (shinku_any_function)(function), arity)
#define rb_define_module_function(owner, name, function, arity) rb_define_module_function(owner, name, (shinku_any_function)(function), arity)
#define rb_define_global_function(name, function, arity) rb_define_global_function(name, (shinku_any_function)(function), arity)
SHINKU_INLINE int rb_check_arity(int argc, int minimum, int maximum) {
  if (argc < minimum || (maximum != UNLIMITED_ARGUMENTS && argc > maximum)) rb_error_arity(argc, minimum, maximum);
  return argc;
}
#define SIZED_ENUMERATOR_KW(receiver, argc, argv, size, keywords) \
  rb_enumeratorize_with_size_kw(receiver, rb_id2sym(rb_frame_this_func()), argc, argv, (rb_enumerator_size_func*)(shinku_any_function)(size), keywords)
#define SIZED_ENUMERATOR(receiver, argc, argv, size) SIZED_ENUMERATOR_KW(receiver, argc, argv, size, RB_PASS_CALLED_KEYWORDS)
#define RETURN_SIZED_ENUMERATOR_KW(receiver, argc, argv, size, keywords) \
  do { if (!rb_block_given_p()) return SIZED_ENUMERATOR_KW(receiver, argc, argv, size, keywords); } while (0)
#define RETURN_SIZED_ENUMERATOR(receiver, argc, argv, size) RETURN_SIZED_ENUMERATOR_KW(receiver, argc, argv, size, RB_PASS_CALLED_KEYWORDS)
#define RETURN_ENUMERATOR_KW(receiver, argc, argv, keywords) RETURN_SIZED_ENUMERATOR_KW(receiver, argc, argv, 0, keywords)
#define RETURN_ENUMERATOR(receiver, argc, argv) RETURN_SIZED_ENUMERATOR(receiver, argc, argv, 0)
#define RB_EXT_RACTOR_SAFE(is_safe) rb_ext_ractor_safe(is_safe)
#define InitVM(name) { void InitVM_##name(void); InitVM_##name(); }

/* Global variables. */
#define ruby_verbose (*rb_ruby_verbose_ptr())
#define ruby_debug rb_gv_get("$DEBUG")
#define rb_stdin rb_gv_get("$stdin")
#define rb_stdout rb_gv_get("$stdout")
#define rb_stderr rb_gv_get("$stderr")
#define rb_fs rb_gv_get("$;")
#define rb_rs rb_gv_get("$/")
#define rb_output_fs rb_gv_get("$,")
#define rb_output_rs rb_gv_get("$\\")
#define rb_errno() (errno + 0)
#define rb_errno_set(number) ((void)(errno = (number)))
#define rb_fd_ptr(set) ((set)->fdset)
#define rb_fd_max(set) ((set)->maxfd)
typedef pid_t rb_pid_t;
typedef uid_t rb_uid_t;
typedef gid_t rb_gid_t;
typedef off_t rb_off_t;

/* The same without their prefix. */
#define NIL_P RB_NIL_P
#define UNDEF_P RB_UNDEF_P
#define NIL_OR_UNDEF_P RB_NIL_OR_UNDEF_P
#define FIXNUM_P RB_FIXNUM_P
#define FLONUM_P RB_FLONUM_P
#define SYMBOL_P RB_SYMBOL_P
#define STATIC_SYM_P RB_STATIC_SYM_P
#define DYNAMIC_SYM_P RB_DYNAMIC_SYM_P
#define IMMEDIATE_P RB_IMMEDIATE_P
#define SPECIAL_CONST_P RB_SPECIAL_CONST_P
#define BUILTIN_TYPE RB_BUILTIN_TYPE
#define FL_ABLE RB_FL_ABLE
#define FL_TEST RB_FL_TEST
#define FL_TEST_RAW RB_FL_TEST_RAW
#define OBJ_FROZEN RB_OBJ_FROZEN
#define OBJ_FROZEN_RAW RB_OBJ_FROZEN_RAW
#define OBJ_FREEZE RB_OBJ_FREEZE
#define OBJ_FREEZE_RAW RB_OBJ_FREEZE_RAW
#define POSFIXABLE RB_POSFIXABLE
#define NEGFIXABLE RB_NEGFIXABLE
#define FIXABLE RB_FIXABLE
#define INT2FIX RB_INT2FIX
#define LONG2FIX RB_LONG2FIX
#define CHR2FIX RB_CHR2FIX
#define ST2FIX RB_ST2FIX
#define FIX2LONG RB_FIX2LONG
#define FIX2ULONG RB_FIX2ULONG
#define FIX2INT RB_FIX2INT
#define FIX2UINT RB_FIX2UINT
#define FIX2SHORT RB_FIX2SHORT
#define INT2NUM RB_INT2NUM
#define UINT2NUM RB_UINT2NUM
#define LONG2NUM RB_LONG2NUM
#define ULONG2NUM RB_ULONG2NUM
#define LL2NUM RB_LL2NUM
#define ULL2NUM RB_ULL2NUM
#define NUM2INT RB_NUM2INT
#define NUM2UINT RB_NUM2UINT
#define NUM2LONG RB_NUM2LONG
#define NUM2ULONG RB_NUM2ULONG
#define NUM2LL RB_NUM2LL
#define NUM2ULL RB_NUM2ULL
#define NUM2SHORT RB_NUM2SHORT
#define NUM2USHORT RB_NUM2USHORT
#define NUM2CHR RB_NUM2CHR
#define ID2SYM RB_ID2SYM
#define SYM2ID RB_SYM2ID
#define ALLOC RB_ALLOC
#define ALLOC_N RB_ALLOC_N
#define ZALLOC RB_ZALLOC
#define ZALLOC_N RB_ZALLOC_N
#define REALLOC_N RB_REALLOC_N
#define ALLOCV RB_ALLOCV
#define ALLOCV_N RB_ALLOCV_N
#define ALLOCV_END RB_ALLOCV_END
#define xmalloc ruby_xmalloc
#define xmalloc2 ruby_xmalloc2
#define xcalloc ruby_xcalloc
#define xrealloc ruby_xrealloc
#define xrealloc2 ruby_xrealloc2
#define xfree ruby_xfree

/* Other names for the same. */
#define rb_ary_new2 rb_ary_new_capa
#define rb_ary_new3 rb_ary_new_from_args
#define rb_ary_new4 rb_ary_new_from_values
#define rb_ary_tmp_new rb_ary_new_capa
#define rb_ary_hidden_new rb_ary_new_capa
#define rb_ary_resurrect rb_ary_dup
#define rb_ary_modify rb_check_frozen
#define rb_ary_freeze rb_obj_freeze
#define rb_hash_freeze rb_obj_freeze
#define rb_str_freeze rb_obj_freeze
#define rb_hash_uint32 rb_hash_uint
#define rb_str_new2 rb_str_new_cstr
#define rb_str_new3 rb_str_dup
#define rb_str_new4 rb_str_new_frozen
#define rb_str_new5 rb_str_new_with_class
#define rb_str_new_shared rb_str_dup
#define rb_str_dup_frozen rb_str_new_frozen
#define rb_str_new_static rb_str_new
#define rb_usascii_str_new_static rb_usascii_str_new
#define rb_utf8_str_new_static rb_utf8_str_new
#define rb_usascii_str_new2 rb_usascii_str_new_cstr
#define rb_str_new_literal rb_str_new_lit
#define rb_usascii_str_new_literal rb_usascii_str_new_lit
#define rb_utf8_str_new_literal rb_utf8_str_new_lit
#define rb_str_buf_new_cstr rb_str_new_cstr
#define rb_str_buf_new2 rb_str_new_cstr
#define rb_str_buf_cat rb_str_cat
#define rb_str_buf_cat2 rb_str_cat_cstr
#define rb_str_cat2 rb_str_cat_cstr
#define rb_str_buf_append rb_str_append
#define rb_exc_new2 rb_exc_new_cstr
#define rb_exc_new3 rb_exc_new_str
#define rb_exc_fatal rb_exc_raise
#define rb_funcall2 rb_funcallv
#define rb_funcall3 rb_funcallv_public
#define rb_int2big rb_int2inum
#define rb_int_new rb_int2inum
#define rb_ll2inum rb_int2inum
#define rb_uint2big rb_uint2inum
#define rb_uint_new rb_uint2inum
#define rb_ull2inum rb_uint2inum
#define rb_big2long rb_num2long
#define rb_big2ulong rb_num2ulong
#define rb_big2ll rb_num2ll
#define rb_big2ull rb_num2ull
#define rb_fix2int rb_num2int
#define rb_fix2uint rb_num2uint
#define rb_fix2short rb_num2short
#define rb_fix2str rb_big2str
#define rb_float_new_in_heap rb_float_new
#define rb_Rational2 rb_Rational
#define rb_rational_new2 rb_rational_new
#define rb_rational_raw rb_rational_new
#define rb_rational_raw1 rb_rational_new1
#define rb_rational_raw2 rb_rational_new
#define rb_Complex2 rb_Complex
#define rb_complex_new2 rb_complex_new
#define rb_complex_raw rb_complex_new
#define rb_data_object_alloc rb_data_object_wrap
#define rb_data_typed_object_alloc rb_data_typed_object_wrap
#define rb_get_path_no_checksafe rb_get_path
#define rb_io_ascii8bit_binmode rb_io_binmode
#define rb_defout rb_stdout
#define ruby_strtoul strtoul
#define ruby_snprintf snprintf
#define ruby_vsnprintf vsnprintf
