// Integer's bitwise methods, which see a negative number in two's complement.
#include <algorithm>

#include "core/array/array.h"
#include "core/integer/arithmetic.h"
#include "core/numeric/coercion.h"
#include "runtime/calls/builtin.h"
#include "runtime/values/bignum.h"

namespace shinku {

constexpr Value zero = Value::fixnum(0);

static Value shift_right_by(Value integer, uint64_t count) {
  if (integer.is_fixnum()) return Value::fixnum(integer.as_fixnum() >> std::min<uint64_t>(count, 63));
  IntegerView view(integer);
  size_t dropped_limbs = count / 64;
  if (dropped_limbs >= view.limb_count()) return Value::fixnum(view.is_negative() ? -1 : 0);
  Bignum* result = allocate_bignum(view.limb_count() - dropped_limbs);
  std::copy_n(view.limbs() + dropped_limbs, result->limb_count, result->limbs());
  if (count % 64 != 0) mpn_rshift(result->limbs(), result->limbs(), result->limb_count, count % 64);
  Value truncated = finish_bignum(result, view.is_negative());
  return view.is_negative() && mpz_scan1(view, 0) < count ? subtract_integers(truncated, Value::fixnum(1)) : truncated;
}

Value shift_integer(Value integer, int64_t count) {
  if (count <= 0 || integer == zero) return shift_right_by(integer, -static_cast<uint64_t>(count));
  if (integer.is_fixnum() && count <= 64) return new_wide_integer(static_cast<__int128>(integer.as_fixnum()) << count);
  if (count >= int64_t{1} << 32) return raise(classes.range_error, "shift width too big");
  IntegerView view(integer);
  TRY(check_integer_size(view.bit_count() + count));
  Bignum* result = allocate_bignum(view.limb_count() + count / 64 + 1);
  mp_limb_t* target = result->limbs() + count / 64;
  std::copy_n(view.limbs(), view.limb_count(), target);
  if (count % 64 != 0) target[view.limb_count()] = mpn_lshift(target, target, view.limb_count(), count % 64);
  return finish_bignum(result, view.is_negative());
}

// Beyond a fixnum, every position acts alike.
static Result<int64_t> coerce_to_bit_position(Value value) {
  Value position = value.is_fixnum() ? value : TRY(coerce_to_integer(value));
  if (position.is_fixnum()) return position.as_fixnum();
  return is_negative_integer(position) ? fixnum_min : fixnum_max;
}

static Value shift_left(Value self, Value count) { return shift_integer(self, TRY(coerce_to_bit_position(count))); }
static Value shift_right(Value self, Value count) { return shift_integer(self, -TRY(coerce_to_bit_position(count))); }

static Value combine(Value self, Symbol name, Value other, void (*operation)(mpz_ptr, mpz_srcptr, mpz_srcptr)) {
  if (!other.is_integer()) return coerce_bitwise(self, name, other);
  TRY(check_working_space(self, other, 2));
  ScratchInteger result;
  operation(result, IntegerView(self), IntegerView(other));
  return result.value();
}

static bool fits_uint64(Value value) {
  if (value.is_fixnum()) return value.as_fixnum() >= 0;
  return value.is<Bignum>() && !value.as<Bignum>()->negative && value.as<Bignum>()->limb_count == 1;
}

// Hashes and generators work in 64-bit words, so those skip GMP.
static Value bit_and(Value self, Value other) {
  if (self.is_fixnum() && other.is_fixnum()) return Value::fixnum(self.as_fixnum() & other.as_fixnum());
  if (other.is_integer() && (fits_uint64(self) || fits_uint64(other))) {
    return new_wide_integer(integer_low_bits(self) & integer_low_bits(other));
  }
  return combine(self, "&"_sym, other, mpz_and);
}

static Value bit_or(Value self, Value other) {
  if (self.is_fixnum() && other.is_fixnum()) return Value::fixnum(self.as_fixnum() | other.as_fixnum());
  if (fits_uint64(self) && fits_uint64(other))
    return new_wide_integer(integer_low_bits(self) | integer_low_bits(other));
  return combine(self, "|"_sym, other, mpz_ior);
}

static Value bit_xor(Value self, Value other) {
  if (self.is_fixnum() && other.is_fixnum()) return Value::fixnum(self.as_fixnum() ^ other.as_fixnum());
  if (fits_uint64(self) && fits_uint64(other))
    return new_wide_integer(integer_low_bits(self) ^ integer_low_bits(other));
  return combine(self, "^"_sym, other, mpz_xor);
}

static Value complement(Value self) { return subtract_integers(Value::fixnum(-1), self); }

static Value bit_at(Value self, Value index, Optional<Value> length) {
  if (length) return call_primitive("bit_field"_sym, self, index, *length);
  if (Range* range = index.is_integer() ? nullptr : TRY(try_coerce_to_range(index)))
    return call_primitive("bit_range"_sym, self, range);
  int64_t position = TRY(coerce_to_bit_position(index));
  return position < 0 ? zero : Value::fixnum(mpz_tstbit(IntegerView(self), position));
}

static Value bit_length(Value self) {
  Value magnitude = is_negative_integer(self) ? complement(self) : self;
  return Value::fixnum(static_cast<int64_t>(IntegerView(magnitude).bit_count()));
}

static Value size(Value self) {
  return Value::fixnum(self.is_fixnum() ? 8 : static_cast<int64_t>(IntegerView(self).bit_count() + 7) / 8);
}

BUILTINS {
  Module* integer = classes.integer;
  define_method(integer, "<<", shift_left);
  define_method(integer, ">>", shift_right);
  define_method(integer, "&", bit_and);
  define_method(integer, "|", bit_or);
  define_method(integer, "^", bit_xor);
  define_method(integer, "~", complement, {Intrinsic::fixnum_complement});
  define_method(integer, "[]", bit_at);
  define_method(integer, "bit_length", bit_length);
  define_method(integer, "size", size);
}

}  // namespace shinku
