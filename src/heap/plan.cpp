#include "heap/plan.h"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <utility>

#include "heap/middle.h"
#include "heap/outside.h"
#include "heap/outside_growth.h"

namespace shinku::heap {

namespace {

using namespace std::chrono_literals;
using Seconds = std::chrono::duration<double>;

constexpr auto slice_time = 2ms;
constexpr auto pause_time = 5ms;  // For work that cannot be spread over slices, or is not worth it.
constexpr auto quick_succession = 50ms;
constexpr size_t most_cells_without_minors = 2'000'000;

constexpr size_t least_bytes_between_slices = size_t{32} << 10;
constexpr size_t most_bytes_between_slices = size_t{512} << 10;
constexpr size_t least_nursery_bytes = size_t{2} << 20;
constexpr size_t most_nursery_bytes = size_t{32} << 20;
constexpr size_t most_surviving_nursery_bytes = size_t{10} << 20;
constexpr size_t least_middle_growth = size_t{1} << 20;
constexpr size_t most_middle_growth = size_t{8} << 20;
constexpr size_t least_old_growth = size_t{2} << 20;

constexpr size_t most_middles_between_tenurings = 32;  // The remembered cells add up meanwhile.
constexpr size_t most_middles_to_skip = 32;
constexpr uint64_t stressed_minors_per_middle = 3;

// One percent of the time is worth this many percent of the memory, not counting code, which processes share.
constexpr double memory_per_time = 3;

// What share of the time goes on one kind of collection.
class Meter {
 public:
  // If one with this cost had just ended.
  [[nodiscard]] double share(Seconds cost) const { return cost / time_since_last(); }
  [[nodiscard]] Seconds time_since_last() const { return Clock::now() - last_; }
  double take_share(Seconds cost) {
    double result = share(cost);
    last_ = Clock::now();
    return result;
  }

 private:
  Clock::time_point last_ = Clock::now();
};

struct {
  Meter meter;
  size_t last_balanced_bytes = least_nursery_bytes;
  Seconds least_time{};  // For marking the smallest one.
} nursery;

struct {
  Meter meter;
  size_t kept_bytes = 0;
  size_t growth = least_middle_growth;
  size_t count_since_tenuring = 0;
  size_t count_to_skip = 0;
  size_t count_skipped = 0;
} middle;

struct {
  Meter meter;
  Seconds last_cost{};
  size_t kept_cells = 0;
  size_t kept_bytes = 0;
  size_t growth = small_old_bytes / 2;
  size_t head_start = 0;      // Slices begin this much earlier, as the heap grows while they run.
  size_t bytes_at_start = 0;  // Of the slices.
  int tries_at_finishing = 0;
  bool comes_often = false;   // Allocation brought on the last two in quick succession.
  bool skips_minors = false;  // While they would promote most of the nursery, only for it to die when old.
} old;

bool is_stressed() { return state.settings.stress_interval != 0; }

// Letting a generation grow by G costs G / footprint of the memory, and (time of a collection) * (rate of growth) / G
// of the time. This is the G with the least weighted sum.
size_t balanced_growth(size_t grown_bytes, double time_share) {
  auto footprint = static_cast<double>(dirty_heap_bytes() + outside_bytes());
  return static_cast<size_t>(std::sqrt(memory_per_time * time_share * static_cast<double>(grown_bytes) * footprint));
}

// Half of what has become old since the last major collection is taken to be alive.
size_t likely_live(size_t kept, size_t now) { return (kept + now) / 2; }

size_t least_growth() { return std::max(old.kept_bytes / 4, least_old_growth); }

// The largest nursery that could have been marked in time. If nearly all survives, a long pause gains nothing,
// except that it finds the same cards dirty fewer times.
size_t nursery_for_short_pause(const Outcome& outcome) {
  bool mostly_survives = outcome.promoted_bytes > state.young_bytes / 4 * 3;
  Seconds allowed = mostly_survives ? std::min<Seconds>(slice_time + outcome.log_time, pause_time) : pause_time;
  allowed = std::max(allowed, nursery.least_time * 1.5);
  double ratio = allowed / std::max<Seconds>(outcome.marking_time, 1us);
  auto bytes = static_cast<size_t>(static_cast<double>(state.young_bytes) * ratio);
  return mostly_survives ? std::min(bytes, most_surviving_nursery_bytes) : bytes;
}

}  // namespace

std::chrono::nanoseconds processor_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

void make_first_plan() { state.nursery_bytes = least_nursery_bytes; }

void plan_after_minor(const Outcome& outcome) {
  size_t balanced = balanced_growth(state.young_bytes, nursery.meter.take_share(outcome.marked - outcome.started));
  if (state.young_bytes < state.nursery_bytes / 2) return;  // It came early, for another reason.
  // It fades, so that the smallest size gets another try.
  nursery.least_time = state.nursery_bytes == least_nursery_bytes ? outcome.marking_time : nursery.least_time * 0.99;
  // One long pause may only mean that the processor was taken away.
  size_t wanted = (state.nursery_bytes + std::min(balanced, std::exchange(nursery.last_balanced_bytes, balanced))) / 2;
  size_t most = std::clamp(likely_live(old.kept_bytes, state.statistics.surviving_bytes) / 2, usual_nursery_bytes,
                           most_nursery_bytes);
  if (most > usual_nursery_bytes) most = std::clamp(heap_target() / 16, usual_nursery_bytes, most);
  state.nursery_bytes = std::max(
      std::min({wanted, most, state.nursery_bytes * 3 / 2, nursery_for_short_pause(outcome)}), least_nursery_bytes);
}

Fate plan_after_middle(size_t bytes_before, Clock::duration cost) {
  size_t grown_bytes = bytes_before - std::min(bytes_before, middle.kept_bytes);
  size_t kept_bytes = middle_bytes();
  bool was_useful = kept_bytes + grown_bytes / 3 < bytes_before;
  size_t backoff = kept_bytes < bytes_before ? 2 : 4;
  middle.count_to_skip = was_useful ? 0 : std::min((middle.count_to_skip + 1) * backoff - 1, most_middles_to_skip);
  size_t balanced = std::min(balanced_growth(grown_bytes, middle.meter.take_share(cost)), 2 * middle.growth);
  middle.growth =
      std::clamp((middle.growth + balanced) / 2, least_middle_growth, std::min(old.growth, most_middle_growth));
  bool stays =
      was_useful && kept_bytes < 2 * middle.growth && ++middle.count_since_tenuring < most_middles_between_tenurings;
  if (!stays) middle.count_since_tenuring = 0;
  middle.kept_bytes = stays ? kept_bytes : 0;
  return stays ? Fate::stay : Fate::tenure;
}

void plan_after_major(const Outcome& outcome) {
  size_t taken_bytes = outcome.old_bytes_before + state.set_aside_bytes + (old.skips_minors ? state.young_bytes : 0);
  size_t grown_bytes = taken_bytes - std::min(taken_bytes, old.kept_bytes);
  // Once most of the growth is garbage, as after booting, middle collections deserve another try.
  if (state.statistics.surviving_bytes < old.kept_bytes + grown_bytes / 2) middle.count_to_skip = 0;
  size_t kept_bytes = old.kept_bytes = state.statistics.surviving_bytes;
  old.kept_cells = state.statistics.surviving_cells;
  old.last_cost = Clock::now() - outcome.started + std::exchange(state.slicing_time, {});
  old.comes_often = grown_bytes > old.growth / 2 && old.meter.time_since_last() < quick_succession;
  size_t room = heap_target() - std::min(heap_target(), kept_bytes);
  size_t growth = std::max(balanced_growth(grown_bytes, old.meter.take_share(old.last_cost)), least_growth());
  old.growth = std::max(std::min({growth, std::max(kept_bytes, small_old_bytes), room / 3}), least_old_growth);
  size_t bytes_at_start = std::exchange(old.bytes_at_start, 0);
  old.head_start = bytes_at_start == 0 ? 0 : std::min(outcome.old_bytes_before - bytes_at_start, old.growth / 4);
  old.skips_minors = outcome.promoted_bytes > state.young_bytes / 3 &&
                     kept_bytes < outcome.promoted_bytes + outcome.old_bytes_before * 3 / 4 &&
                     kept_bytes > small_old_bytes * 4 && state.young_bytes >= least_nursery_bytes &&
                     old.kept_cells < most_cells_without_minors;
  state.nursery_bytes = old.skips_minors ? old.growth * 3 / 2 : std::min(state.nursery_bytes, most_nursery_bytes);
  old.tries_at_finishing = 0;
  middle.kept_bytes = 0;
}

bool is_middle_due() {
  if (is_stressed()) return collection_count() % stressed_minors_per_middle == 0;
  return middle_bytes() > middle.kept_bytes + middle.growth;
}

bool do_survivors_last() { return middle.count_to_skip != 0; }

bool should_skip_middle() {
  bool skips =
      middle.count_skipped < (is_stressed() ? std::min<size_t>(middle.count_to_skip, 1) : middle.count_to_skip);
  middle.count_skipped = skips ? middle.count_skipped + 1 : 0;
  return skips;
}

bool is_major_due() {
  size_t hopeful_bytes = middle.count_to_skip == 0 ? std::min(middle_bytes(), middle.kept_bytes + middle.growth) : 0;
  size_t taken_bytes = state.statistics.surviving_bytes + state.set_aside_bytes - hopeful_bytes + old.head_start;
  size_t grown_bytes = taken_bytes - std::min(taken_bytes, old.kept_bytes);
  if (old.skips_minors || grown_bytes > old.growth) return true;
  // The plan may date from a time of faster growth, such as booting.
  return old.kept_bytes != 0 && grown_bytes > least_growth() &&
         grown_bytes > balanced_growth(grown_bytes, old.meter.share(old.last_cost));
}

bool choose_slices() {
  Seconds likely_cost =
      old.last_cost * likely_live(old.kept_cells, state.statistics.surviving_cells) / (old.kept_cells + 1);
  bool is_long = is_stressed() ? state.statistics.major_collections % 2 == 1 : likely_cost > pause_time;
  if (!is_long || old.skips_minors) return false;
  old.bytes_at_start = state.statistics.surviving_bytes;
  return true;
}

bool is_major_overdue() {
  return has_outside_outgrown(2) ||
         state.statistics.surviving_bytes > old.kept_bytes + 2 * old.growth + 2 * most_nursery_bytes;
}

Deadline deadline_for_middle(const Outcome& outcome) {
  return {std::max(outcome.started + pause_time, outcome.marked + slice_time)};
}

// They come closer together once the heap has grown more than it should meanwhile, or it has changed too much for
// them to finish.
size_t bytes_between_slices() {
  size_t allowed = old.growth / 8;
  size_t grown = old.bytes_at_start == 0 ? 0 : state.statistics.surviving_bytes - old.bytes_at_start;
  size_t bytes = most_bytes_between_slices * allowed / std::max(grown, allowed);
  return std::max(bytes / (1 + 2 * old.tries_at_finishing), least_bytes_between_slices);
}

Deadline deadline_for_slice() {
  return is_major_overdue() ? no_deadline : Deadline::after(is_stressed() ? 0ms : slice_time);
}

// Each try gets longer, so that one succeeds.
Deadline plan_finishing() {
  int earlier_tries = old.tries_at_finishing++;
  return is_major_overdue() ? no_deadline : Deadline::after(slice_time + earlier_tries * 250us);
}

// Large cells overshoot every plan, and would fault their pages in again after each collection.
size_t free_bytes_to_keep() {
  size_t planned = old.growth + std::min(state.nursery_bytes, old.growth);
  return old.comes_often ? std::max(planned, std::min(most_nursery_bytes, heap_target() / 16)) : planned;
}

}  // namespace shinku::heap
