#include "core/random/twister.h"

#include <algorithm>

namespace shinku {

static uint32_t spread(uint32_t word) { return word ^ (word >> 30); }

void MersenneTwister::seed(uint32_t key) {
  words[0] = key;
  for (uint32_t index = 1; index < word_count; index++) words[index] = 1812433253 * spread(words[index - 1]) + index;
  position = word_count;
}

void MersenneTwister::seed(std::span<const uint32_t> key) {
  seed(19650218);
  uint32_t index = 1;
  auto mix = [&](uint32_t multiplier, uint32_t addend) {
    words[index] = (words[index] ^ (spread(words[index - 1]) * multiplier)) + addend;
    if (++index < word_count) return;
    words[0] = words[word_count - 1];
    index = 1;
  };
  for (size_t round = 0; round < std::max<size_t>(word_count, key.size()); round++) {
    mix(1664525, key[round % key.size()] + round % key.size());
  }
  for (uint32_t round = 1; round < word_count; round++) mix(1566083941, -index);
  words[0] = 0x80000000;
}

void MersenneTwister::twist() {
  constexpr uint32_t middle = 397;
  auto renew = [this](uint32_t index, uint32_t next, uint32_t far) {
    uint32_t joined = (words[index] & 0x80000000) | (words[next] & 0x7fffffff);
    words[index] = words[far] ^ (joined >> 1) ^ (-(joined & 1) & 0x9908b0df);
  };
  // Three stretches without a modulus, so that the loops vectorize.
  for (uint32_t index = 0; index < word_count - middle; index++) renew(index, index + 1, index + middle);
  for (uint32_t index = word_count - middle; index < word_count - 1; index++) {
    renew(index, index + 1, index + middle - word_count);
  }
  renew(word_count - 1, 0, middle - 1);
}

}  // namespace shinku
