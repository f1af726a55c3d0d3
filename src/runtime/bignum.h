// The bridge between Integers and GMP. It is apart from integer.h so that few files include gmp.h.
#pragma once

#include <gmp.h>

#include "runtime/integer.h"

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

// GMP aborts when memory runs out, so ask before it computes anything of a size that a program chose.
Status check_integer_size(size_t bit_count);

// Zeroed limbs to fill in, and the Integer that they then make.
Bignum* allocate_bignum(size_t limb_count);
Value finish_bignum(Bignum* bignum, bool negative);

// The Float nearest to magnitude * 2**exponent. With inexact, the true magnitude is a little more.
double round_to_double(const mp_limb_t* limbs, size_t limb_count, int64_t exponent = 0, bool inexact = false);

}  // namespace shinku
