/* Integers, Floats, Rationals, Complexes and Ranges. */
#pragma once

#include "ruby/api/types.h"

SHINKU_API_BEGIN

long rb_num2long(VALUE number);
unsigned long rb_num2ulong(VALUE number);
long long rb_num2ll(VALUE number);
unsigned long long rb_num2ull(VALUE number);
long rb_num2int(VALUE number);
unsigned long rb_num2uint(VALUE number);
short rb_num2short(VALUE number);
unsigned short rb_num2ushort(VALUE number);
double rb_num2dbl(VALUE number);
VALUE rb_num2fix(VALUE number);
SHINKU_NORETURN void rb_out_of_int(long number);
VALUE rb_int2inum(long number);
VALUE rb_uint2inum(unsigned long number);
VALUE rb_dbl2big(double number);
VALUE rb_float_new(double number);
double rb_float_value(VALUE number);
VALUE rb_dbl_cmp(double left, double right);
VALUE rb_flt_rationalize(VALUE number);
VALUE rb_flt_rationalize_with_prec(VALUE number, VALUE precision);

VALUE rb_to_int(VALUE object);
VALUE rb_check_to_int(VALUE object);
VALUE rb_check_to_integer(VALUE object, const char* method);
VALUE rb_to_float(VALUE object);
VALUE rb_check_to_float(VALUE object);
VALUE rb_Integer(VALUE object);
VALUE rb_Float(VALUE object);
VALUE rb_str_to_inum(VALUE text, int base, int is_strict);
VALUE rb_cstr_to_inum(const char* text, int base, int is_strict);
VALUE rb_str2inum(VALUE text, int base);
VALUE rb_cstr2inum(const char* text, int base);
double rb_str_to_dbl(VALUE text, int is_strict);
double rb_cstr_to_dbl(const char* text, int is_strict);

VALUE rb_num_coerce_bin(VALUE left, VALUE right, ID name);
VALUE rb_num_coerce_bit(VALUE left, VALUE right, ID name);
VALUE rb_num_coerce_cmp(VALUE left, VALUE right, ID name);
VALUE rb_num_coerce_relop(VALUE left, VALUE right, ID name);
int rb_cmpint(VALUE order, VALUE left, VALUE right);
SHINKU_NORETURN void rb_cmperr(VALUE left, VALUE right);
VALUE rb_int_positive_pow(long base, unsigned long exponent);

VALUE rb_big2str(VALUE integer, int base);
double rb_big2dbl(VALUE integer);
int rb_big_sign(VALUE integer);
VALUE rb_big_cmp(VALUE integer, VALUE other);
VALUE rb_big_eq(VALUE integer, VALUE other);
VALUE rb_big_eql(VALUE integer, VALUE other);
VALUE rb_big_norm(VALUE integer);
int rb_bigzero_p(VALUE integer);
VALUE rb_big_plus(VALUE integer, VALUE other);
VALUE rb_big_minus(VALUE integer, VALUE other);
VALUE rb_big_mul(VALUE integer, VALUE other);
VALUE rb_big_div(VALUE integer, VALUE other);
VALUE rb_big_idiv(VALUE integer, VALUE other);
VALUE rb_big_modulo(VALUE integer, VALUE other);
VALUE rb_big_divmod(VALUE integer, VALUE other);
VALUE rb_big_pow(VALUE integer, VALUE other);
VALUE rb_big_and(VALUE integer, VALUE other);
VALUE rb_big_or(VALUE integer, VALUE other);
VALUE rb_big_xor(VALUE integer, VALUE other);
VALUE rb_big_lshift(VALUE integer, VALUE other);
VALUE rb_big_rshift(VALUE integer, VALUE other);

#define INTEGER_PACK_MSWORD_FIRST 0x01
#define INTEGER_PACK_LSWORD_FIRST 0x02
#define INTEGER_PACK_MSBYTE_FIRST 0x10
#define INTEGER_PACK_LSBYTE_FIRST 0x20
#define INTEGER_PACK_NATIVE_BYTE_ORDER 0x40
#define INTEGER_PACK_2COMP 0x80
#define INTEGER_PACK_FORCE_BIGNUM 0x100
#define INTEGER_PACK_NEGATIVE 0x200
#define INTEGER_PACK_LITTLE_ENDIAN (INTEGER_PACK_LSWORD_FIRST | INTEGER_PACK_LSBYTE_FIRST)
#define INTEGER_PACK_BIG_ENDIAN (INTEGER_PACK_MSWORD_FIRST | INTEGER_PACK_MSBYTE_FIRST)
int rb_integer_pack(VALUE integer, void* words, size_t count, size_t word_bytes, size_t unused_bits, int flags);
VALUE rb_integer_unpack(const void* words, size_t count, size_t word_bytes, size_t unused_bits, int flags);
void rb_big_pack(VALUE integer, unsigned long* words, long count);
VALUE rb_big_unpack(unsigned long* words, long count);
size_t rb_absint_size(VALUE integer, int* leading_zeros);
size_t rb_absint_numwords(VALUE integer, size_t word_bits, size_t* leading_zeros);
int rb_absint_singlebit_p(VALUE integer);

VALUE rb_Rational(VALUE numerator, VALUE denominator);
VALUE rb_rational_new(VALUE numerator, VALUE denominator);
VALUE rb_rational_num(VALUE rational);
VALUE rb_rational_den(VALUE rational);
VALUE rb_Complex(VALUE real, VALUE imaginary);
VALUE rb_complex_new(VALUE real, VALUE imaginary);
VALUE rb_complex_real(VALUE number);
VALUE rb_complex_imag(VALUE number);
VALUE rb_complex_new_polar(VALUE magnitude, VALUE angle);
VALUE rb_dbl_complex_new(double real, double imaginary);
VALUE rb_complex_abs(VALUE number);
VALUE rb_complex_arg(VALUE number);
VALUE rb_complex_conjugate(VALUE number);
VALUE rb_complex_uminus(VALUE number);
VALUE rb_complex_plus(VALUE number, VALUE other);
VALUE rb_complex_minus(VALUE number, VALUE other);
VALUE rb_complex_mul(VALUE number, VALUE other);
VALUE rb_complex_div(VALUE number, VALUE other);
VALUE rb_complex_pow(VALUE number, VALUE other);

typedef struct {
  VALUE begin;
  VALUE end;
  VALUE step;
  int exclude_end;
} rb_arithmetic_sequence_components_t;
VALUE rb_range_new(VALUE begin, VALUE end, int excludes_end);
int rb_range_values(VALUE range, VALUE* begin, VALUE* end, int* excludes_end);
VALUE rb_range_beg_len(VALUE range, long* start, long* count, long size, int strictness);
VALUE rb_get_values_at(VALUE list, long size, int argc, const VALUE* argv, VALUE (*fetch)(VALUE list, long index));
int rb_arithmetic_sequence_extract(VALUE sequence, rb_arithmetic_sequence_components_t* parts);
VALUE rb_arithmetic_sequence_beg_len_step(VALUE sequence, long* start, long* count, long* step, long size,
                                          int strictness);
VALUE rb_big_clone(VALUE integer);

SHINKU_API_END
