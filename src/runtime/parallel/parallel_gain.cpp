#include "runtime/parallel/parallel_gain.h"

#include <algorithm>
#include <ctime>

#include "runtime/parallel/worker.h"

namespace shinku {

namespace {

constexpr Deadline serial_window = 250 * millisecond;
constexpr int samples_for_demand = 4;

constexpr Deadline parallel_window = 10 * millisecond;
constexpr Deadline notable_waste = parallel_window / 8;
// Claims slow compiled code down, so threads must get more done than one would.
constexpr double least_gain = 1.0;
constexpr int most_bad_windows = 2;
constexpr Deadline first_pause = 40 * millisecond;
constexpr int most_doublings = 5;

Deadline processor_time() { return Deadline{std::clock()} * (1'000'000'000 / CLOCKS_PER_SEC); }

}  // namespace

void ParallelGain::sample_serial(Deadline now, const void* running) {
  if (now - window_start_ > serial_window) {
    window_start_ = now;
    busiest_ = running;
    samples_of_others_ = 0;
  }
  if (running != busiest_) samples_of_others_++;
}

bool ParallelGain::has_demand() const { return samples_of_others_ >= samples_for_demand; }

void ParallelGain::start_window(Deadline now) {
  window_start_ = now;
  processor_time_at_start_ = processor_time();
  waste_ = 0;
  samples_ = samples_with_waiters_ = 0;
}

void ParallelGain::start_parallel(Deadline now) {
  start_window(now);
  bad_windows_ = 0;
}

Deadline ParallelGain::sample_parallel(Deadline now, bool is_lock_awaited) {
  samples_++;
  samples_with_waiters_ += is_lock_awaited ? 1 : 0;
  Deadline elapsed = now - window_start_;
  if (elapsed < parallel_window) return 0;
  Deadline used = processor_time() - processor_time_at_start_;
  bool is_contended = waste_ > used / 8 || samples_with_waiters_ > samples_ / 2;
  bool is_bad = is_contended && static_cast<double>(used - waste_) < least_gain * static_cast<double>(elapsed);
  start_window(now);
  bad_windows_ = is_bad ? bad_windows_ + 1 : 0;
  if (!is_bad) failed_trials_ = std::max(failed_trials_ - 1, 0);
  if (bad_windows_ < most_bad_windows) return 0;
  failed_trials_ = std::min(failed_trials_ + 1, most_doublings + 1);
  return first_pause << (failed_trials_ - 1);
}

bool ParallelGain::add_waste(Deadline duration) {
  Deadline before = waste_.fetch_add(duration, std::memory_order_relaxed);
  return before < notable_waste && before + duration >= notable_waste;
}

bool ParallelGain::has_waste() const { return waste_ >= notable_waste; }

}  // namespace shinku
