// Whether threads gain by running in parallel, judged from the ticker's samples.
#pragma once

#include <atomic>

#include "runtime/threads/thread.h"

namespace shinku {

class ParallelGain {
 public:
  // This thread is running alone, and another is in line.
  void sample_serial(Deadline now, const void* running);
  // Whether several threads have lately kept others waiting. One that mostly sleeps does not.
  [[nodiscard]] bool has_demand() const;

  void start_parallel(Deadline now);
  // How long they had better run one at a time, or zero.
  Deadline sample_parallel(Deadline now, bool is_lock_awaited);
  // Any thread may call it. True once there is enough to look at.
  bool add_waste(Deadline duration);
  [[nodiscard]] bool has_waste() const;

 private:
  void start_window(Deadline now);

  Deadline window_start_ = 0;
  const void* busiest_ = nullptr;
  int samples_of_others_ = 0;

  Deadline processor_time_at_start_ = 0;
  std::atomic<Deadline> waste_ = 0;
  int samples_ = 0;
  int samples_with_waiters_ = 0;
  int bad_windows_ = 0;
  int failed_trials_ = 0;
};

}  // namespace shinku
