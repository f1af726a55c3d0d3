// Copying and comparing bytes. Most Strings are too short to pay for a call of memcpy or memcmp.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace shinku {

template <size_t Size>
[[gnu::always_inline]] inline void copy_both_ends(char* to, const char* from, size_t count) {
  std::memcpy(to, from, Size);
  std::memcpy(to + count - Size, from + count - Size, Size);
}

[[gnu::always_inline]] inline void copy_bytes(char* to, std::string_view from) {
  size_t count = from.size();
  if (count > 16) {
    if (count > 32) {
      std::memcpy(to, from.data(), count);
    } else {
      copy_both_ends<16>(to, from.data(), count);
    }
  } else if (count >= 8) {
    copy_both_ends<8>(to, from.data(), count);
  } else if (count >= 4) {
    copy_both_ends<4>(to, from.data(), count);
  } else if (count > 0) {
    to[0] = from[0];
    to[count / 2] = from[count / 2];
    to[count - 1] = from[count - 1];
  }
}

// Two words that differ for any two texts of one size, up to this one.
struct ShortBytes {
  static constexpr size_t max_size = 16;
  uint64_t first = 0;
  uint64_t last = 0;

  [[gnu::always_inline]] explicit ShortBytes(std::string_view bytes) {
    size_t count = bytes.size();
    if (count >= 4) {
      // Four words that overlap as they must, so that sizes which vary cost no mispredicted branch.
      size_t step = count / 8 * 4;
      first = load(bytes, 0) << 32 | load(bytes, step);
      last = load(bytes, count - 4) << 32 | load(bytes, count - 4 - step);
    } else if (count > 0) {
      first = uint8_t(bytes[0]) << 16 | uint8_t(bytes[count / 2]) << 8 | uint8_t(bytes[count - 1]);
    }
  }

 private:
  static uint64_t load(std::string_view bytes, size_t offset) {
    uint32_t word;
    std::memcpy(&word, bytes.data() + offset, sizeof word);
    return word;
  }
};

[[gnu::always_inline]] inline bool same_bytes(std::string_view left, std::string_view right) {
  if (left.size() != right.size()) return false;
  if (left.size() > ShortBytes::max_size) return left == right;
  ShortBytes one(left);
  ShortBytes other(right);
  return ((one.first ^ other.first) | (one.last ^ other.last)) == 0;
}

}  // namespace shinku
