#include "runtime/threads/wakeup.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>

namespace shinku {

constexpr int64_t nanoseconds_per_second = 1'000'000'000;

timespec to_timespec(int64_t nanoseconds) {
  return {nanoseconds / nanoseconds_per_second, nanoseconds % nanoseconds_per_second};
}

Deadline monotonic_now() {
  timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * nanoseconds_per_second + time.tv_nsec;
}

Deadline deadline_after(double seconds) {
  if (seconds < 0) return never;
  constexpr double century = 100 * 365.25 * 86400;
  return monotonic_now() + static_cast<int64_t>(std::min(century, seconds) * nanoseconds_per_second);
}

void Wakeup::raise() {
  if (word_.exchange(raised) == awaited) syscall(SYS_futex, &word_, FUTEX_WAKE_PRIVATE, 1);
}

void Wakeup::sleep_until(Deadline deadline) {
  uint32_t seen = lowered;
  if (!word_.compare_exchange_strong(seen, awaited) && seen == raised) return;
  timespec until = to_timespec(deadline);
  syscall(SYS_futex, &word_, FUTEX_WAIT_BITSET_PRIVATE, awaited, deadline == never ? nullptr : &until, nullptr,
          FUTEX_BITSET_MATCH_ANY);
}

}  // namespace shinku
