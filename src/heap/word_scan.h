// Searches long runs of words. Private to this folder.
#pragma once

#include <cstdint>
#include <span>

namespace shinku::heap {

// Calls visit(word) for each word that has the low three bits of `model`, and perhaps for others near it.
template <class Visit>
[[gnu::always_inline]] inline void each_word_tagged_like(uint64_t model, std::span<const uint64_t> words, Visit visit) {
  constexpr size_t stretch = 16;
  for (; words.size() >= stretch; words = words.subspan(stretch)) {
    uint64_t borrows = 0;
    for (uint64_t word : words.first<stretch>()) borrows |= ((word ^ model) & 7) - 1;
    if (borrows >> 63 == 0) continue;
    for (uint64_t word : words.first<stretch>()) visit(word);
  }
  for (uint64_t word : words) visit(word);
}

}  // namespace shinku::heap
