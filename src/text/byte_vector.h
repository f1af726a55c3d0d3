// Sixteen bytes at a time, in the compiler's portable vector types. A comparison gives -1 in each lane where it holds.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace shinku {

using ByteVector = int8_t __attribute__((vector_size(16)));
inline constexpr size_t vector_bytes = sizeof(ByteVector);

[[gnu::always_inline]] inline ByteVector load_vector(const char* at) {
  ByteVector vector;
  std::memcpy(&vector, at, vector_bytes);
  return vector;
}

struct VectorHalves {
  uint64_t low;
  uint64_t high;
};

[[gnu::always_inline]] inline bool has_high_bit(ByteVector vector) {
  auto [low, high] = std::bit_cast<VectorHalves>(vector);
  return ((low | high) & 0x8080808080808080) != 0;
}

// `test` is a comparison that takes an int8_t or a ByteVector.
template <class Test>
size_t count_bytes_where(std::string_view text, Test test) {
  constexpr size_t step = 2 * vector_bytes;
  constexpr size_t most_steps = 60;  // A lane counts no further than 127.
  size_t count = 0;
  while (text.size() >= step) {
    size_t size = std::min(text.size() / step, most_steps) * step;
    ByteVector counts{};
    for (size_t at = 0; at < size; at += step) {
      counts -= test(load_vector(&text[at])) + test(load_vector(&text[at + vector_bytes]));
    }
    auto [low, high] = std::bit_cast<VectorHalves>(counts);
    constexpr uint64_t even_bytes = 0x00FF00FF00FF00FF;
    uint64_t pairs = ((low + high) & even_bytes) + ((low + high) >> 8 & even_bytes);
    count += pairs * 0x0001000100010001 >> 48;
    text.remove_prefix(size);
  }
  for (char byte : text) count += test(static_cast<int8_t>(byte));
  return count;
}

// Writes what `map` makes of each byte. It takes a ByteVector, whose lanes it treats alike.
template <class Map>
void map_bytes(std::string_view text, char* out, Map map) {
  if (text.size() < vector_bytes) {
    ByteVector vector{};
    for (size_t at = 0; at < text.size(); at++) vector[at] = static_cast<int8_t>(text[at]);
    vector = map(vector);
    for (size_t at = 0; at < text.size(); at++) out[at] = static_cast<char>(vector[at]);
    return;
  }
  auto map_at = [&](size_t at) {
    ByteVector vector = map(load_vector(&text[at]));
    std::memcpy(out + at, &vector, vector_bytes);
  };
  for (size_t at = 0; at + vector_bytes < text.size(); at += vector_bytes) map_at(at);
  map_at(text.size() - vector_bytes);
}

}  // namespace shinku
