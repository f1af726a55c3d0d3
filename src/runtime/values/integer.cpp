// Integers beyond a fixnum. Sums and products go through GMP's mpn layer straight into their cells.
#include "runtime/values/integer.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <string>

#include "heap/outside.h"
#include "runtime/errors/errors.h"
#include "runtime/modules/module.h"
#include "runtime/values/bignum.h"
#include "runtime/values/string.h"
#include "text/ascii.h"

namespace shinku {

Status check_integer_size(size_t bit_count) {
  constexpr size_t always_allowed = size_t{1} << 24;
  constexpr size_t never_allowed = size_t{1} << 35;
  if (bit_count <= always_allowed) return success;
  return bit_count < never_allowed && heap::can_allocate(bit_count / 8) ? Status(success) : raise_no_memory();
}

Status check_working_space(size_t bit_count, size_t copies) {
  TRY(check_integer_size(bit_count));
  return heap::can_malloc(bit_count / 8 * copies) ? Status(success) : raise_no_memory();
}

// Should that prove too little, it draws on the spare memory.
void initialize_integers() {
  mp_set_memory_functions([](size_t bytes) { return heap::reallocate(nullptr, bytes); },
                          [](void* memory, size_t, size_t bytes) { return heap::reallocate(memory, bytes); }, nullptr);
}

Bignum* allocate_bignum(size_t limb_count) {
  auto* bignum =
      allocate_shaped<Bignum>(CellType::bignum, shapes::bignum, sizeof(Bignum) + limb_count * sizeof(mp_limb_t));
  bignum->limb_count = limb_count;
  return bignum;
}

static std::optional<int64_t> as_small(const mp_limb_t* limbs, size_t count, bool negative, uint64_t largest) {
  if (count == 0) return 0;
  if (count > 1 || limbs[0] > largest + negative) return std::nullopt;
  return static_cast<int64_t>(negative ? -limbs[0] : limbs[0]);
}

Value finish_bignum(Bignum* bignum, bool negative) {
  size_t count = bignum->limb_count;
  while (count > 0 && bignum->limbs()[count - 1] == 0) count--;
  if (auto small = as_small(bignum->limbs(), count, negative, fixnum_max)) return Value::fixnum(*small);
  bignum->limb_count = count;
  bignum->negative = negative;
  return bignum;
}

static Value integer_from_limbs(const mp_limb_t* limbs, size_t count, bool negative) {
  if (auto small = as_small(limbs, count, negative, fixnum_max)) return Value::fixnum(*small);
  Bignum* bignum = allocate_bignum(count);
  std::copy_n(limbs, count, bignum->limbs());
  bignum->negative = negative;
  return bignum;
}

Value ScratchInteger::value() const {
  return integer_from_limbs(number_._mp_d, mpz_size(&number_), number_._mp_size < 0);
}

Value new_wide_integer(__int128 number) {
  auto magnitude = static_cast<unsigned __int128>(number);
  if (number < 0) magnitude = -magnitude;
  const mp_limb_t limbs[] = {static_cast<mp_limb_t>(magnitude), static_cast<mp_limb_t>(magnitude >> 64)};
  return integer_from_limbs(limbs, limbs[1] != 0 ? 2 : 1, number < 0);
}

Value integer_from_digits(std::string_view digits, int base) {
  int64_t small = 0;
  // A constant base gets a loop of its own.
  auto parsed = base == 10 ? std::from_chars(digits.begin(), digits.end(), small)
                           : std::from_chars(digits.begin(), digits.end(), small, base);
  if (parsed.ec != std::errc::result_out_of_range) return new_integer(small);
  bool negative = digits.starts_with('-');
  std::string values(digits.substr(digits.find_first_not_of('0', negative)));
  for (char& digit : values) digit = static_cast<char>(ascii::digit_value(digit));
  size_t bit_count = values.size() * std::bit_width(static_cast<unsigned>(base - 1));
  TRY(check_working_space(bit_count));
  Bignum* bignum = allocate_bignum(bit_count / 64 + 2);
  bignum->limb_count = mpn_set_str(bignum->limbs(), reinterpret_cast<uint8_t*>(values.data()), values.size(), base);
  return finish_bignum(bignum, negative);
}

Value integer_from_double(double number) {
  if (std::fabs(number) < 0x1p62) return Value::fixnum(static_cast<int64_t>(number));
  if (!std::isfinite(number)) return raise(classes.float_domain_error, float_to_string(number));
  ScratchInteger result;
  mpz_set_d(result, number);
  return result.value();
}

std::optional<int64_t> integer_to_int64(Value integer) {
  if (integer.is_fixnum()) return integer.as_fixnum();
  auto* bignum = integer.as<Bignum>();
  return as_small(bignum->limbs(), bignum->limb_count, bignum->negative, INT64_MAX);
}

uint64_t integer_low_bits(Value integer) {
  if (integer.is_fixnum()) return integer.as_fixnum();
  auto* bignum = integer.as<Bignum>();
  return bignum->negative ? -bignum->limbs()[0] : bignum->limbs()[0];
}

double round_to_double(const mp_limb_t* limbs, size_t limb_count, int64_t exponent, bool inexact) {
  if (limb_count == 0) return 0.0;
  int leading_zeros = std::countl_zero(limbs[limb_count - 1]);
  auto window =
      (static_cast<unsigned __int128>(limbs[limb_count - 1]) << 64 | (limb_count > 1 ? limbs[limb_count - 2] : 0))
      << leading_zeros;
  exponent += static_cast<int64_t>(limb_count * 64) - leading_zeros;  // The magnitude is now below 2**exponent.
  if (exponent > 1024) return HUGE_VAL;
  int64_t precision = std::min<int64_t>(53, exponent + 1074);
  if (precision < 0) return 0.0;
  auto kept = static_cast<uint64_t>(window >> 1 >> (127 - precision));
  bool half = (window << precision) >> 127 != 0;
  inexact = inexact || window << precision << 1 != 0 || (limb_count > 2 && !mpn_zero_p(limbs, limb_count - 2));
  if (half && (inexact || kept % 2 == 1)) kept++;
  return std::ldexp(static_cast<double>(kept), static_cast<int>(exponent - precision));
}

double integer_to_double(Value integer) {
  if (integer.is_fixnum()) return static_cast<double>(integer.as_fixnum());
  auto* bignum = integer.as<Bignum>();
  double magnitude = round_to_double(bignum->limbs(), bignum->limb_count);
  return bignum->negative ? -magnitude : magnitude;
}

String* integer_to_string(Value integer, int base) {
  if (integer.is_fixnum()) {
    char text[66];
    char* end = std::to_chars(text, std::end(text), integer.as_fixnum(), base).ptr;
    return new_string({text, end}, EncodingId::us_ascii);
  }
  IntegerView view(integer);
  String* string = new_string({}, EncodingId::us_ascii);
  string->resize(mpz_sizeinbase(view, base) + 2);
  string->resize(std::strlen(mpz_get_str(string->writable_bytes(), base, view)));
  return string;
}

bool is_negative_integer(Value integer) {
  return integer.is_fixnum() ? integer.as_fixnum() < 0 : integer.as<Bignum>()->negative;
}

int compare_integers(Value left, Value right) {
  if (left.is_fixnum() && right.is_fixnum()) {
    return (left.as_fixnum() > right.as_fixnum()) - (left.as_fixnum() < right.as_fixnum());
  }
  int order = mpz_cmp(IntegerView(left), IntegerView(right));
  return (order > 0) - (order < 0);
}

Value negate_integer(Value integer) {
  if (integer.is_fixnum()) return new_integer(-integer.as_fixnum());
  auto* bignum = integer.as<Bignum>();
  return integer_from_limbs(bignum->limbs(), bignum->limb_count, !bignum->negative);
}

static Value add_signed(const IntegerView& left, bool left_negative, const IntegerView& right, bool right_negative) {
  if (mpz_cmpabs(left, right) < 0) return add_signed(right, right_negative, left, left_negative);
  size_t count = left.limb_count();
  Bignum* sum = allocate_bignum(count + 1);
  if (left_negative == right_negative) {
    sum->limbs()[count] = mpn_add(sum->limbs(), left.limbs(), count, right.limbs(), right.limb_count());
  } else {
    mpn_sub(sum->limbs(), left.limbs(), count, right.limbs(), right.limb_count());
  }
  return finish_bignum(sum, left_negative);
}

Value add_integers(Value left, Value right) {
  if (left.is_fixnum() && right.is_fixnum()) return new_integer(left.as_fixnum() + right.as_fixnum());
  return add_signed(IntegerView(left), is_negative_integer(left), IntegerView(right), is_negative_integer(right));
}

Value subtract_integers(Value left, Value right) {
  if (left.is_fixnum() && right.is_fixnum()) return new_integer(left.as_fixnum() - right.as_fixnum());
  return add_signed(IntegerView(left), is_negative_integer(left), IntegerView(right), !is_negative_integer(right));
}

static Value multiply_views(const IntegerView& left, const IntegerView& right) {
  if (left.limb_count() < right.limb_count()) return multiply_views(right, left);
  if (right.limb_count() == 0) return Value::fixnum(0);
  size_t count = left.limb_count() + right.limb_count();
  TRY(check_working_space(count * 64, right.limb_count() == 1 ? 0 : 6));
  Bignum* product = allocate_bignum(count);
  if (right.limb_count() == 1) {
    product->limbs()[count - 1] = mpn_mul_1(product->limbs(), left.limbs(), left.limb_count(), right.limbs()[0]);
  } else if (left.limbs() == right.limbs()) {
    mpn_sqr(product->limbs(), left.limbs(), left.limb_count());
  } else {
    mpn_mul(product->limbs(), left.limbs(), left.limb_count(), right.limbs(), right.limb_count());
  }
  return finish_bignum(product, left.is_negative() != right.is_negative());
}

Value multiply_integers(Value left, Value right) {
  if (left.is_fixnum() && right.is_fixnum()) {
    return new_wide_integer(static_cast<__int128>(left.as_fixnum()) * right.as_fixnum());
  }
  return multiply_views(IntegerView(left), IntegerView(right));
}

}  // namespace shinku
