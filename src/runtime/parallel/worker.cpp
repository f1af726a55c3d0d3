#include "runtime/parallel/worker.h"

#include <utility>

#include "runtime/parallel/turns.h"

namespace shinku {

constinit thread_local Worker this_worker;

void Worker::ask(uint32_t what) {
  asks |= what;
  post_request(state, requests::safepoint);
}

void Worker::add_waste(Deadline duration) {
  constexpr Deadline batch = 50 * microsecond;
  uncounted_waste += duration;
  if (uncounted_waste >= batch) turns::count_waste(std::exchange(uncounted_waste, 0));
}

}  // namespace shinku
