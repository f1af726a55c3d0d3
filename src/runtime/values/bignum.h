// The bridge between Integers and GMP. It is apart from integer.h so that few files include gmp.h.
#pragma once

#include <gmp.h>

#include "runtime/values/integer.h"

namespace shinku {

// Any Integer as a read-only mpz, without copying.
class IntegerView {
 public:
  explicit IntegerView(Value integer) {
    if (integer.is_fixnum()) {
      int64_t number = integer.as_fixnum();
      small_limb_ = number < 0 ? -number : number;
      number_ = {0, (number > 0) - (number < 0), &small_limb_};
    } else {
      auto* bignum = integer.as<Bignum>();
      auto count = static_cast<int>(bignum->limb_count);
      number_ = {0, bignum->negative ? -count : count, bignum->limbs()};
    }
  }
  IntegerView(const IntegerView&) = delete;

  operator mpz_srcptr() const { return &number_; }
  [[nodiscard]] const mp_limb_t* limbs() const { return number_._mp_d; }
  [[nodiscard]] size_t limb_count() const { return mpz_size(&number_); }
  [[nodiscard]] bool is_negative() const { return number_._mp_size < 0; }
  // Of the magnitude.
  [[nodiscard]] size_t bit_count() const { return limb_count() == 0 ? 0 : mpz_sizeinbase(&number_, 2); }

 private:
  mp_limb_t small_limb_ = 0;
  __mpz_struct number_{};
};

// A result that GMP sizes itself, in malloc memory.
class ScratchInteger {
 public:
  ScratchInteger() { mpz_init(&number_); }
  ScratchInteger(const ScratchInteger&) = delete;
  ~ScratchInteger() { mpz_clear(&number_); }

  operator mpz_ptr() { return &number_; }
  mpz_ptr operator->() { return &number_; }
  [[nodiscard]] Value value() const;

 private:
  __mpz_struct number_{};
};

// Whether the heap has room for a result of a size that a program chose.
Status check_integer_size(size_t bit_count);
// The same with GMP's working space, for anything that takes it more than one pass. GMP itself cannot fail.
Status check_working_space(size_t bit_count, size_t copies = 10);
inline Status check_working_space(Value left, Value right = Value::fixnum(0), size_t copies = 10) {
  auto limbs = [](Value integer) { return integer.is_fixnum() ? 0 : size_t{integer.as<Bignum>()->limb_count}; };
  return left.is_fixnum() && right.is_fixnum() ? success
                                               : check_working_space((limbs(left) + limbs(right)) * 64, copies);
}

// Zeroed limbs to fill in, and the Integer that they then make.
Bignum* allocate_bignum(size_t limb_count);
Value finish_bignum(Bignum* bignum, bool negative);

// The Float nearest to magnitude * 2**exponent. With inexact, the true magnitude is a little more.
double round_to_double(const mp_limb_t* limbs, size_t limb_count, int64_t exponent = 0, bool inexact = false);

}  // namespace shinku
