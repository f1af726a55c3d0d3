#include "runtime/parallel/runner.h"

#include <utility>

#include "runtime/parallel/turns.h"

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

}  // namespace shinku
