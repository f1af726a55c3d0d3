// When a piece of the collector's work is to stop. Private to this folder.
#pragma once

#include <chrono>

namespace shinku::heap {

using Clock = std::chrono::steady_clock;

// Work looks at it only between steps, so it gets on even if the deadline has passed at the start.
struct Deadline {
  Clock::time_point time = Clock::time_point::max();

  static Deadline after(Clock::duration duration) { return {Clock::now() + duration}; }
  [[nodiscard]] bool has_passed() const { return time != Clock::time_point::max() && Clock::now() >= time; }
};
constexpr Deadline no_deadline;

}  // namespace shinku::heap
