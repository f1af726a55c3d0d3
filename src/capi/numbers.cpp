// Numbers, and their conversions to and from C's.
#include <cmath>

#include "capi/api.h"
#include "core/numeric/coercion.h"
#include "runtime/objects/coerce.h"
#include "runtime/values/integer.h"
#include "runtime/values/string.h"

using namespace shinku;
using namespace shinku::capi;

namespace {

// It takes negative numbers too, as C does.
unsigned long to_unsigned(Value number, const char* type_name, bool* is_negative) {
  if (number.is_nil()) fail(classes.type_error, "no implicit conversion from nil to integer");
  if (number.is_float() && !(number.as_float() >= -0x1p63 && number.as_float() < 0x1p64)) {
    rb_raise(classes.range_error, "float %-.10g out of range of integer", number.as_float());
  }
  VALUE integer = coerce_to_integer(number);
  *is_negative = is_negative_integer(integer);
  if (!integer_to_int64(integer) && (*is_negative || integer.as<Bignum>()->limb_count > 1)) {
    if (integer.as<Bignum>()->limb_count == 1) fail(classes.range_error, "bignum out of range of ", type_name);
    fail(classes.range_error, "bignum too big to convert into '", type_name, "'");
  }
  return integer_low_bits(integer);
}

[[noreturn]] void raise_out_of_range(Value integer, const char* type_name) {
  fail(classes.range_error, "integer ", integer, " too ", is_negative_integer(integer) ? "small" : "big",
       " to convert to '", type_name, "'");
}

unsigned long to_narrow_unsigned(Value number, long least, unsigned long most, const char* type_name) {
  bool is_negative;
  unsigned long bits = to_unsigned(number, "unsigned long", &is_negative);
  if (is_negative ? static_cast<long>(bits) >= least : bits <= most) return bits;
  raise_out_of_range(is_negative ? rb_int2inum(static_cast<long>(bits)) : rb_uint2inum(bits), type_name);
}

void refuse_text_and_booleans(Value number) {
  if (number.is<String>()) fail(classes.type_error, "no implicit conversion from string");
  if (number.is_true() || number.is_false()) fail(classes.type_error, "no implicit conversion from boolean");
}

VALUE operate(const char* name, Value integer, Value other) {
  return call_core(classes.integer, name, integer, {other});
}

}  // namespace

long rb_num2long(VALUE number) { return ok(coerce_to_int(number)); }
unsigned long rb_num2ulong(VALUE number) {
  bool is_negative;
  return number.is_fixnum() ? number.as_fixnum() : to_unsigned(number, "unsigned long", &is_negative);
}
long long rb_num2ll(VALUE number) {
  refuse_text_and_booleans(number);
  return rb_num2long(number);
}
unsigned long long rb_num2ull(VALUE number) {
  refuse_text_and_booleans(number);
  return rb_num2ulong(number);
}

void rb_out_of_int(long number) { raise_out_of_range(new_integer(number), "int"); }
long rb_num2int(VALUE number) { return ok(coerce_to_int32(number)); }
unsigned long rb_num2uint(VALUE number) { return to_narrow_unsigned(number, INT_MIN, UINT_MAX, "unsigned int"); }
unsigned short rb_num2ushort(VALUE number) { return to_narrow_unsigned(number, SHRT_MIN, USHRT_MAX, "unsigned short"); }
short rb_num2short(VALUE number) {
  long wide = rb_num2long(number);
  if (wide != static_cast<short>(wide)) raise_out_of_range(new_integer(wide), "short");
  return static_cast<short>(wide);
}

double rb_num2dbl(VALUE number) {
  if (is_plain_number(number)) return ok(plain_number_to_double(number));
  if (number.is<String>()) fail(classes.type_error, "no implicit conversion to float from string");
  if (number.is_true() || !number.is_truthy())
    fail(classes.type_error, "no implicit conversion to float from ", number);
  return ok(convert(number, classes.float_class, "to_f"_sym)).as_float();
}

VALUE rb_num2fix(VALUE number) {
  VALUE integer = new_integer(rb_num2long(number));
  if (!integer.is_fixnum()) fail(classes.range_error, "integer ", integer, " out of range of fixnum");
  return integer;
}

VALUE rb_int2inum(long number) { return new_integer(number); }
VALUE rb_uint2inum(unsigned long number) { return new_wide_integer(number); }
VALUE rb_dbl2big(double number) { return integer_from_double(number); }
VALUE rb_float_new(double number) { return new_float(number); }
double rb_float_value(VALUE number) { return number.as_float(); }
VALUE rb_dbl_cmp(double left, double right) {
  return std::isunordered(left, right) ? nil : Value::fixnum((left > right) - (left < right));
}
VALUE rb_flt_rationalize(VALUE number) { return call_core(classes.float_class, "rationalize", number); }
VALUE rb_flt_rationalize_with_prec(VALUE number, VALUE precision) {
  return call_core(classes.float_class, "rationalize", number, {precision});
}

VALUE rb_to_int(VALUE object) { return convert(object, classes.integer, "to_int"_sym); }
VALUE rb_check_to_integer(VALUE object, const char* method) {
  VALUE result = object.is_integer() ? object : rb_check_funcall(object, intern(method), 0, nullptr);
  return result.is_integer() ? result : nil;
}
VALUE rb_check_to_int(VALUE object) { return rb_check_to_integer(object, "to_int"); }
VALUE rb_to_float(VALUE object) { return new_float(ok(coerce_to_float(object))); }
VALUE rb_check_to_float(VALUE object) {
  return is_kind_of(object, classes.numeric) ? try_convert(object, classes.float_class, "to_f"_sym) : nil;
}
VALUE rb_Integer(VALUE object) { return call_core(classes.kernel, "Integer", main_object, {object}); }
VALUE rb_Float(VALUE object) { return call_core(classes.kernel, "Float", main_object, {object}); }

VALUE rb_str_to_inum(VALUE text, int base, int is_strict) {
  text = rb_str_to_str(text);
  if (is_strict) return call_core(classes.kernel, "Integer", main_object, {text, Value::fixnum(base)});
  return call_core(classes.string, "to_i", text, {Value::fixnum(base < 0 ? 0 : base)});
}
VALUE rb_cstr_to_inum(const char* digits, int base, int is_strict) {
  return rb_str_to_inum(text(digits), base, is_strict);
}
VALUE rb_str2inum(VALUE text, int base) { return rb_str_to_inum(text, base, base == 0); }
VALUE rb_cstr2inum(const char* digits, int base) { return rb_str2inum(text(digits), base); }
double rb_str_to_dbl(VALUE text, int is_strict) {
  text = rb_str_to_str(text);
  return (is_strict ? rb_Float(text) : call_core(classes.string, "to_f", text)).as_float();
}
double rb_cstr_to_dbl(const char* digits, int is_strict) { return digits ? rb_str_to_dbl(text(digits), is_strict) : 0; }

VALUE rb_num_coerce_bin(VALUE left, VALUE right, ID name) { return coerce_arithmetic(left, name, right); }
VALUE rb_num_coerce_bit(VALUE left, VALUE right, ID name) { return coerce_bitwise(left, name, right); }
VALUE rb_num_coerce_relop(VALUE left, VALUE right, ID name) { return coerce_relation(left, name, right); }
VALUE rb_num_coerce_cmp(VALUE left, VALUE right, ID name) {
  return primitive("extension_coerce_comparison", {left, Symbol(name), right});
}
int rb_cmpint(VALUE order, VALUE left, VALUE right) { return ok(sign_of_comparison(order, left, right)); }
void rb_cmperr(VALUE left, VALUE right) { propagate(raise_comparison_failed(left, right)); }
VALUE rb_int_positive_pow(long base, unsigned long exponent) {
  return rb_big_pow(rb_int2inum(base), rb_uint2inum(exponent));
}

VALUE rb_big2str(VALUE integer, int base) { return operate("to_s", integer, Value::fixnum(base)); }
double rb_big2dbl(VALUE integer) { return ok(plain_number_to_double(integer)); }
int rb_big_sign(VALUE integer) { return !is_negative_integer(integer); }
VALUE rb_big_cmp(VALUE integer, VALUE other) { return operate("<=>", integer, other); }
VALUE rb_big_eq(VALUE integer, VALUE other) { return operate("==", integer, other); }
VALUE rb_big_eql(VALUE integer, VALUE other) { return boolean(rb_eql(integer, other)); }
// Every Integer is in its shortest form already.
VALUE rb_big_norm(VALUE integer) { return integer; }
int rb_bigzero_p(VALUE integer) { return integer == Value::fixnum(0); }
VALUE rb_big_idiv(VALUE integer, VALUE other) { return operate("div", integer, other); }
VALUE rb_big_plus(VALUE integer, VALUE other) { return operate("+", integer, other); }
VALUE rb_big_minus(VALUE integer, VALUE other) { return operate("-", integer, other); }
VALUE rb_big_mul(VALUE integer, VALUE other) { return operate("*", integer, other); }
VALUE rb_big_div(VALUE integer, VALUE other) { return operate("/", integer, other); }
VALUE rb_big_modulo(VALUE integer, VALUE other) { return operate("%", integer, other); }
VALUE rb_big_divmod(VALUE integer, VALUE other) { return operate("divmod", integer, other); }
VALUE rb_big_pow(VALUE integer, VALUE other) { return operate("**", integer, other); }
VALUE rb_big_and(VALUE integer, VALUE other) { return operate("&", integer, other); }
VALUE rb_big_or(VALUE integer, VALUE other) { return operate("|", integer, other); }
VALUE rb_big_xor(VALUE integer, VALUE other) { return operate("^", integer, other); }
VALUE rb_big_lshift(VALUE integer, VALUE other) { return operate("<<", integer, other); }
VALUE rb_big_rshift(VALUE integer, VALUE other) { return operate(">>", integer, other); }

VALUE rb_Rational(VALUE numerator, VALUE denominator) {
  return call_core(classes.kernel, "Rational", main_object, {numerator, denominator});
}
VALUE rb_rational_new(VALUE numerator, VALUE denominator) { return rb_Rational(numerator, denominator); }
VALUE rb_rational_num(VALUE rational) { return get_ivar_or_nil(rational, "numerator"_sym); }
VALUE rb_rational_den(VALUE rational) { return get_ivar_or_nil(rational, "denominator"_sym); }
VALUE rb_Complex(VALUE real, VALUE imaginary) {
  return call_core(classes.kernel, "Complex", main_object, {real, imaginary});
}
VALUE rb_complex_new(VALUE real, VALUE imaginary) { return call_method(classes.complex, "rect", {real, imaginary}); }
VALUE rb_complex_real(VALUE number) { return call_core(classes.complex, "real", number); }
VALUE rb_complex_imag(VALUE number) { return call_core(classes.complex, "imaginary", number); }
VALUE rb_complex_new_polar(VALUE magnitude, VALUE angle) {
  return call_method(classes.complex, "polar", {magnitude, angle});
}
VALUE rb_dbl_complex_new(double real, double imaginary) {
  return rb_complex_new(new_float(real), new_float(imaginary));
}
VALUE rb_complex_abs(VALUE number) { return call_core(classes.complex, "abs", number); }
VALUE rb_complex_arg(VALUE number) { return call_core(classes.complex, "arg", number); }
VALUE rb_complex_conjugate(VALUE number) { return call_core(classes.complex, "conjugate", number); }
VALUE rb_complex_uminus(VALUE number) { return call_core(classes.complex, "-@", number); }
VALUE rb_complex_plus(VALUE number, VALUE other) { return call_core(classes.complex, "+", number, {other}); }
VALUE rb_complex_minus(VALUE number, VALUE other) { return call_core(classes.complex, "-", number, {other}); }
VALUE rb_complex_mul(VALUE number, VALUE other) { return call_core(classes.complex, "*", number, {other}); }
VALUE rb_complex_div(VALUE number, VALUE other) { return call_core(classes.complex, "/", number, {other}); }
VALUE rb_complex_pow(VALUE number, VALUE other) { return call_core(classes.complex, "**", number, {other}); }

// No Integer can be changed.
VALUE rb_big_clone(VALUE integer) { return integer; }
