// The Mersenne Twister, MT19937. <random> has one, but hides the state and lacks the seeding that Ruby's sequences
// need.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace shinku {

struct MersenneTwister {
  static constexpr uint32_t word_count = 624;

  std::array<uint32_t, word_count> words;
  uint32_t position;  // Of the next word to use.

  bool operator==(const MersenneTwister&) const = default;

  void seed(uint32_t key);
  void seed(std::span<const uint32_t> key);

  uint32_t next() {
    uint32_t index = __atomic_load_n(&position, __ATOMIC_RELAXED);  // Read once, in case threads share it.
    if (index >= word_count) [[unlikely]] {
      twist();
      index = 0;
    }
    position = index + 1;
    uint32_t word = words[index];
    word ^= word >> 11;
    word ^= (word << 7) & 0x9d2c5680;
    word ^= (word << 15) & 0xefc60000;
    return word ^ (word >> 18);
  }

  void twist();
};

}  // namespace shinku
