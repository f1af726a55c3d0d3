// Integers as arrays of machine words.
#include "capi/api.h"
#include "runtime/values/bignum.h"

using namespace shinku;
using namespace shinku::capi;

namespace {

// In GMP's terms.
struct WordFormat {
  int order;
  int endian;
  size_t value_bits;

  WordFormat(size_t word_bytes, size_t unused_bits, int flags)
      : order(flags & INTEGER_PACK_MSWORD_FIRST ? 1 : -1),
        endian(flags & INTEGER_PACK_MSBYTE_FIRST   ? 1
               : flags & INTEGER_PACK_LSBYTE_FIRST ? -1
                                                   : 0),
        value_bits(word_bytes * 8 - unused_bits) {
    if (word_bytes == 0) fail(classes.argument_error, "invalid wordsize: 0");
    if (unused_bits >= word_bytes * 8) fail(classes.argument_error, "too big nails: ", unused_bits);
  }
};

size_t words_for(size_t bits, size_t word_bits) { return (bits + word_bits - 1) / word_bits; }

}  // namespace

// Returns the sign, which is doubled if the number did not fit.
int rb_integer_pack(VALUE integer, void* words, size_t count, size_t word_bytes, size_t unused_bits, int flags) {
  WordFormat format(word_bytes, unused_bits, flags);
  IntegerView number(rb_to_int(integer));
  size_t room = count * format.value_bits;
  bool is_complement = (flags & INTEGER_PACK_2COMP) != 0;
  ScratchInteger low;
  (is_complement ? mpz_fdiv_r_2exp : mpz_tdiv_r_2exp)(low, number, room);
  size_t used = mpz_size(low) == 0 ? 0 : words_for(mpz_sizeinbase(low, 2), format.value_bits);
  memset(words, 0, count * word_bytes);
  char* start = static_cast<char*>(words) + (format.order > 0 ? (count - used) * word_bytes : 0);
  mpz_export(start, nullptr, format.order, word_bytes, format.endian, unused_bits, low);
  bool is_least = is_complement && number.is_negative() && number.bit_count() == room + 1 && used == 0;
  int sign = number.is_negative() ? -1 : number.limb_count() > 0;
  return number.bit_count() > room && !is_least ? 2 * sign : sign;
}

VALUE rb_integer_unpack(const void* words, size_t count, size_t word_bytes, size_t unused_bits, int flags) {
  WordFormat format(word_bytes, unused_bits, flags);
  size_t bits = count * format.value_bits;
  ok(check_working_space(bits, 3));
  ScratchInteger number;
  mpz_import(number, count, format.order, word_bytes, format.endian, unused_bits, words);
  bool is_negative = (flags & INTEGER_PACK_NEGATIVE) != 0;
  if ((flags & INTEGER_PACK_2COMP) == 0) {
    if (is_negative) mpz_neg(number, number);
  } else if (is_negative || (bits > 0 && mpz_tstbit(number, bits - 1))) {
    ScratchInteger modulus;
    mpz_setbit(modulus, bits);
    mpz_sub(number, number, modulus);
  }
  return number.value();
}

constexpr int native_words = INTEGER_PACK_LSWORD_FIRST | INTEGER_PACK_NATIVE_BYTE_ORDER | INTEGER_PACK_2COMP;
void rb_big_pack(VALUE integer, unsigned long* words, long count) {
  rb_integer_pack(integer, words, count, sizeof *words, 0, native_words);
}
VALUE rb_big_unpack(unsigned long* words, long count) {
  return rb_integer_unpack(words, count, sizeof *words, 0, native_words);
}

size_t rb_absint_numwords(VALUE integer, size_t word_bits, size_t* leading_zeros) {
  if (word_bits == 0) return SIZE_MAX;
  size_t bits = IntegerView(rb_to_int(integer)).bit_count();
  size_t count = words_for(bits, word_bits);
  if (leading_zeros) *leading_zeros = count * word_bits - bits;
  return count;
}

size_t rb_absint_size(VALUE integer, int* leading_zeros) {
  size_t zeros = 0;
  size_t bytes = rb_absint_numwords(integer, 8, &zeros);
  if (leading_zeros) *leading_zeros = static_cast<int>(zeros);
  return bytes;
}

int rb_absint_singlebit_p(VALUE integer) {
  IntegerView number(rb_to_int(integer));
  return number.limb_count() > 0 && mpn_popcount(number.limbs(), static_cast<mp_size_t>(number.limb_count())) == 1;
}
