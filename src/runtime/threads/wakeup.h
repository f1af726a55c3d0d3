// Time, and a flag to sleep on.
#pragma once

#include <atomic>
#include <cstdint>

struct timespec;

namespace shinku {

// Nanoseconds on the monotonic clock.
using Deadline = int64_t;
constexpr Deadline never = INT64_MAX;
constexpr Deadline microsecond = 1000;
constexpr Deadline millisecond = 1000 * microsecond;
Deadline monotonic_now();
// A negative timeout is none.
Deadline deadline_after(double seconds);
timespec to_timespec(int64_t nanoseconds);

// One thread sleeps on it. A signal handler may raise it.
class Wakeup {
 public:
  void lower() { word_ = lowered; }
  void raise();
  [[nodiscard]] bool is_raised() const { return word_ == raised; }
  // It may return early.
  void sleep_until(Deadline deadline);

 private:
  enum : uint32_t { lowered, raised, awaited };
  std::atomic<uint32_t> word_ = lowered;
};

}  // namespace shinku
