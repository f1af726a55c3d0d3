#include "heap/waiting.h"

#include <sched.h>

#include <algorithm>

#include "heap/deadline.h"

namespace shinku {

// A leaky bucket limits the share of the time that long yields take. A few are usual, as when the JIT gets the
// processor.
bool try_yielding_processor() {
  using namespace std::chrono_literals;
  constexpr std::chrono::nanoseconds longest_cheap_yield = 500us;
  constexpr std::chrono::nanoseconds largest_loss = 4ms;
  constexpr std::chrono::nanoseconds free_losses = 8ms;
  constexpr int time_per_loss = 50;
  static std::atomic<heap::Clock::time_point> crowded_until;

  auto start = heap::Clock::now();
  if (start < crowded_until.load(std::memory_order_relaxed)) return false;
  sched_yield();
  auto loss = std::min(heap::Clock::now() - start, largest_loss);
  if (loss <= longest_cheap_yield) return true;
  crowded_until = std::max(crowded_until.load(), start - free_losses * time_per_loss) + loss * time_per_loss;
  return false;
}

}  // namespace shinku
