#include "heap/outside_growth.h"

#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <ctime>

#include "heap/machine.h"
#include "heap/outside.h"
#include "heap/state.h"

namespace shinku::heap {

namespace {

constexpr size_t least_growth = size_t{16} << 20;

std::atomic<long> last_tick;
std::atomic<size_t> measured_bytes;
std::atomic<size_t> peak_bytes;                     // Since the baseline was taken.
std::atomic<size_t> baseline_bytes = least_growth;  // What the last major collection left.
std::atomic<bool> needs_baseline;

bool has_clock_ticked() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return last_tick.load(std::memory_order_relaxed) != now.tv_nsec && last_tick.exchange(now.tv_nsec) != now.tv_nsec;
}

size_t measure() {
  size_t resident = resident_bytes();
  return measured_bytes = resident - std::min(resident, dirty_heap_bytes());
}

size_t allowed_growth() {
  size_t kept = baseline_bytes + state.statistics.surviving_bytes;
  size_t room = memory_target() - std::min(memory_target(), kept);
  return std::min(kept / 2, room / 4);
}

// Not in the collection itself, since most of what that found dead is freed afterwards.
void take_baseline(size_t bytes) {
  if (bytes > baseline_bytes + least_growth / 2) {
    malloc_trim(0);  // Or what is free would count as kept, and the baseline would rise each time.
    bytes = measure();
  }
  baseline_bytes = peak_bytes = bytes;
}

}  // namespace

size_t outside_bytes() { return measured_bytes; }

void watch_outside_memory() {
  if (!has_clock_ticked()) return;
  size_t bytes = measure();
  if (needs_baseline.exchange(false)) return take_baseline(bytes);
  size_t growth = bytes - std::min(bytes, peak_bytes.load());
  peak_bytes += growth;
  add_young_bytes(growth);
}

bool has_outside_outgrown(size_t times) {
  size_t growth = (measured_bytes - std::min(measured_bytes.load(), baseline_bytes.load())) / times;
  return growth > least_growth && !needs_baseline && growth > allowed_growth();
}

void note_major_collection() { needs_baseline = true; }

}  // namespace shinku::heap
