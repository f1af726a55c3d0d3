// Waiting for a word to change. Waking a sleeping thread takes far longer than most waits, so these spin first.
#pragma once

#include <atomic>

namespace shinku {

// False if the condition still fails after some tens of microseconds.
template <class Condition>
bool spin_until(Condition holds) {
  constexpr int most_spins = 1000;
  for (int spin = 0; spin < most_spins; spin++) {
    if (holds()) return true;
    __builtin_ia32_pause();
  }
  return false;
}

// Whoever makes the condition hold must notify the word.
template <class Word, class Condition>
void wait_until(const std::atomic<Word>& word, Condition holds) {
  if (spin_until([&] { return holds(word.load()); })) return;
  for (Word seen; !holds(seen = word.load());) word.wait(seen);
}

}  // namespace shinku
