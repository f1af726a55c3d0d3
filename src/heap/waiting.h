// Waiting for a word to change. Waking a sleeping thread takes far longer than most waits, so these spin first.
#pragma once

#include <atomic>
#include <chrono>

#include "heap/processor.h"

namespace shinku {

// False while the processors are crowded, when the caller should sleep instead. A yield then gives another program a
// whole time slice, whereas a sleeper runs as soon as it is woken.
bool try_yielding_processor();

// False if the condition still fails after some tens of microseconds. Whoever is to make it hold may be waiting for
// this very processor.
template <class Condition>
bool spin_until(Condition holds) {
  constexpr int spins_before_yielding = 32;
  constexpr std::chrono::microseconds longest(50);
  for (int spin = 0; spin < spins_before_yielding; spin++) {
    if (holds()) return true;
    processor::pause();
  }
  for (auto end = std::chrono::steady_clock::now() + longest; !holds();) {
    if (std::chrono::steady_clock::now() >= end || !try_yielding_processor()) return holds();
  }
  return true;
}

// Whoever makes the condition hold must notify the word.
template <class Word, class Condition>
void wait_until(const std::atomic<Word>& word, Condition holds) {
  if (spin_until([&] { return holds(word.load()); })) return;
  for (Word seen; !holds(seen = word.load());) word.wait(seen);
}

}  // namespace shinku
