#include "runtime/runner.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <utility>

#include "runtime/turns.h"

namespace shinku {

constinit thread_local Runner this_runner;

void Runner::ask(uint32_t what) {
  asks |= what;
  post_request(state, requests::switch_point);
}

void Runner::add_waste(Deadline duration) {
  constexpr Deadline batch = 50 * microsecond;
  uncounted_waste += duration;
  if (uncounted_waste >= batch) turns::count_waste(std::exchange(uncounted_waste, 0));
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
