// The steps of a collection, and the decision of when to make one.
#include <malloc.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <utility>

#include "heap/hooks.h"
#include "heap/incremental.h"
#include "heap/machine.h"
#include "heap/observer.h"
#include "heap/outside.h"
#include "heap/outside_growth.h"
#include "heap/state.h"

namespace shinku::heap {

// Never destroyed: other threads may still run while the process exits.
static union Storage {
  State state;
  Storage() : state() {}
  ~Storage() {}
} storage;
State& state = storage.state;

namespace {

constexpr size_t most_nursery_bytes = size_t{64} << 20;
constexpr size_t small_old_bytes = size_t{8} << 20;
constexpr size_t least_old_growth = size_t{4} << 20;
// One percent of the time is worth this many percent of the memory.
constexpr double memory_per_time = 5;
constexpr size_t bytes_outside_heap = size_t{24} << 20;  // In a typical application.
constexpr uint64_t minors_per_measurement = 16;
constexpr uint64_t stressed_minors_per_major = 16;
constexpr std::chrono::seconds time_between_trims{10};

// Below this many old cells, marking all at once makes no long pause, and costs less.
constexpr size_t least_cells_for_slices = 3'000'000;
constexpr size_t least_slice_cells = 500'000;
constexpr size_t stressed_slice_cells = 5'000;

void count_survivors(const Totals& totals, Collection kind) {
  Statistics& counts = state.statistics;
  if (kind == Collection::major) counts.surviving_cells = counts.surviving_bytes = 0;
  counts.surviving_cells += totals.cells;
  counts.surviving_bytes += totals.bytes;
}

Totals mark(Collection kind) {
  Tracer tracer;
  if (kind == Collection::major) {
    abandon_slices();
    std::swap(space.marks, space.spare_marks);
    clear_bitmap(space.marks);
  }
  drain_barrier_log(kind == Collection::minor ? &tracer : nullptr);
  if (is_marking_in_slices()) note_for_slices(tracer);
  trace_global_roots(tracer);
  trace_stacks(tracer);
  Totals totals = mark_from(tracer, kind);
  count_survivors(totals, kind);
  space.survivors = space.marks;
  return totals;
}

// Whether that has finished a major collection. It must outrun promotion, or it never would.
bool mark_next_slice(size_t promoted_cells) {
  size_t least = state.settings.stress_interval != 0 ? stressed_slice_cells : least_slice_cells;
  std::optional<Totals> totals = run_slice(least + 2 * promoted_cells);
  if (totals) count_survivors(*totals, Collection::major);
  return totals.has_value();
}

bool has_large_heap() { return state.statistics.surviving_cells >= least_cells_for_slices; }

void finalize_dead(std::vector<Cell*>& cells) {
  std::erase_if(cells, [](Cell* cell) {
    if (space.is_marked(cell)) return false;
    finalize_cell(cell);
    return true;
  });
}

void reclaim(Collection kind) {
  for (auto sweep : state.weak_sweepers) sweep(kind);
  for (Mutator* mutator : state.mutators) adopt_finalizable(*mutator);
  finalize_dead(state.young_finalizable);
  if (kind == Collection::major) {
    finalize_dead(state.old_finalizable);
    state.set_aside_bytes = 0;
    for (auto& partial : state.partial_blocks) partial.clear();
    for (uint32_t block = space.frontier; block-- > 0;) classify_block(block, kind);
  } else {
    for (uint32_t block : state.touched_blocks) classify_block(block, kind);
  }
  state.old_finalizable.insert(state.old_finalizable.end(), state.young_finalizable.begin(),
                               state.young_finalizable.end());
  state.young_finalizable.clear();
  state.touched_blocks.clear();
}

// A small nursery stays in the cache. It grows while much of it survives, as the cost is then in marking.
void plan_after_minor(size_t promoted_bytes) {
  size_t wanted = promoted_bytes > state.nursery_bytes / 16 ? state.nursery_bytes * 2 : state.nursery_bytes * 15 / 16;
  size_t most = std::min(state.statistics.surviving_bytes / 2, state.old_growth);
  most = std::clamp(most, least_nursery_bytes, most_nursery_bytes);
  if (most > least_nursery_bytes) most = std::clamp(heap_target() / 16, least_nursery_bytes, most);
  state.nursery_bytes = std::clamp(wanted, least_nursery_bytes, most);
}

// Letting the old generation grow by G costs G / footprint of the memory, and (time of a major collection) * (rate of
// growth) / G of the time. This is the G with the least weighted sum.
size_t balanced_growth(size_t old_bytes, size_t grown_bytes, double time_share) {
  auto footprint = static_cast<double>(old_bytes + bytes_outside_heap);
  return static_cast<size_t>(std::sqrt(memory_per_time * time_share * static_cast<double>(grown_bytes) * footprint));
}

// time_share: of this major collection, in the time since the one before.
void plan_after_major(size_t promoted_bytes, size_t old_bytes_before, size_t grown_bytes, double time_share) {
  size_t old_bytes = state.statistics.surviving_bytes;
  size_t room = heap_target() - std::min(heap_target(), old_bytes);
  size_t growth = std::max(balanced_growth(old_bytes, grown_bytes, time_share), old_bytes / 4);
  growth = std::max(std::min({growth, std::max(old_bytes, small_old_bytes), room / 3}), least_old_growth);
  state.old_growth = growth;
  state.major_threshold = old_bytes + growth;
  state.skips_minors = promoted_bytes > state.young_bytes / 3 &&
                       old_bytes - promoted_bytes < old_bytes_before * 3 / 4 && old_bytes > small_old_bytes * 4 &&
                       state.young_bytes >= least_nursery_bytes && !has_large_heap();
  state.nursery_bytes = state.skips_minors ? growth + growth / 2 : std::min(state.nursery_bytes, most_nursery_bytes);
  return_free_pages(growth + std::min(state.nursery_bytes, growth));
}

// Each thread's malloc arena keeps the pages of its holes, so a server with many threads would slowly grow.
void return_malloc_pages(std::chrono::steady_clock::time_point now) {
  static auto last_trim = now;
  if (now - last_trim < time_between_trims) return;
  last_trim = now;
  malloc_trim(0);
}

void announce(CollectionPhase phase) {
  if (collection_observer) collection_observer(phase);
}

void collect_while_stopped(Collection kind) {
  announce(CollectionPhase::started);
  auto started = std::chrono::steady_clock::now();
  size_t old_bytes = state.statistics.surviving_bytes;
  for (Mutator* mutator : state.mutators) retire_runs(*mutator);
  size_t taken_bytes = old_bytes + state.set_aside_bytes + (state.skips_minors ? state.young_bytes : 0);
  size_t grown_bytes = taken_bytes + state.old_growth - state.major_threshold;
  Totals marked = mark(kind);
  size_t promoted_bytes = marked.promoted_bytes;
  if (is_marking_in_slices()) {
    auto slice_started = std::chrono::steady_clock::now();
    if (mark_next_slice(marked.cells)) {
      kind = Collection::major;
      promoted_bytes = 0;
    }
    if (kind == Collection::minor) state.slicing_time += std::chrono::steady_clock::now() - slice_started;
  }
  if (state.settings.verify) verify_marks();
  announce(CollectionPhase::marked);
  reclaim(kind);
  auto ended = std::chrono::steady_clock::now();
  if (kind == Collection::major) {
    std::chrono::duration<double> cost = ended - started + std::exchange(state.slicing_time, {});
    plan_after_major(promoted_bytes, old_bytes, grown_bytes, cost / (ended - std::exchange(state.end_of_major, ended)));
    return_malloc_pages(ended);
    keep_spare_memory();
    note_major_collection();
  } else {
    plan_after_minor(promoted_bytes);
  }
  state.young_bytes = 0;
  state.allocating_threads = 0;
  for (Mutator* mutator : state.mutators) mutator->has_allocated = false;
  state.statistics.freed_cells = state.statistics.allocated_cells - state.statistics.surviving_cells;
  (kind == Collection::major ? state.statistics.major_collections : state.statistics.minor_collections)++;
  state.statistics.nanoseconds += std::chrono::nanoseconds(std::chrono::steady_clock::now() - started).count();
  announce(CollectionPhase::ended);
}

}  // namespace

void (*collection_observer)(CollectionPhase);

void initialize() {
  reserve_space();
  keep_spare_memory();
  state.nursery_bytes = least_nursery_bytes;
  state.major_threshold = state.old_growth = small_old_bytes;
  state.end_of_major = std::chrono::steady_clock::now();
}

const Settings& settings() { return state.settings; }

void configure(const Settings& settings) {
  StoppedWorld stopped;
  state.settings = settings;
  for (Mutator* mutator : state.mutators) retire_runs(*mutator);
}

void collect(Collection kind) {
  StoppedWorld stopped;
  run_stopped([kind] { collect_while_stopped(kind); });
}

bool is_major_due() {
  return state.skips_minors || state.statistics.surviving_bytes + state.set_aside_bytes > state.major_threshold;
}

void collect_as_needed() {
  const Statistics& counts = state.statistics;
  uint64_t count = collection_count();
  StoppedWorld stopped;
  if (count != collection_count()) return;
  bool is_stressed = state.settings.stress_interval != 0;
  bool may_be_major = !state.settings.defers_major;
  bool is_due = may_be_major && !is_marking_in_slices() &&
                (is_major_due() || (is_stressed && count % stressed_minors_per_major == 0));
  bool goes_in_slices = is_stressed ? counts.major_collections % 2 == 1 : has_large_heap();
  if (is_due && goes_in_slices && !state.skips_minors) start_slices();
  bool is_major = (is_due && !is_marking_in_slices()) || (may_be_major && has_outside_outgrown());
  Collection kind = is_major ? Collection::major : Collection::minor;
  collect(kind);
  if (kind == Collection::minor && collection_count() % minors_per_measurement == 0) watch_outside_memory();
  if (counts.surviving_bytes < small_old_bytes || has_room_for(0)) return;
  if (kind == Collection::minor) collect(Collection::major);
  if (!has_room_for(0)) report_exhaustion();
}

void add_roots(void (*trace)(Tracer&)) {
  std::lock_guard guard(state.lock);
  state.roots.push_back(trace);
}

void trace_global_roots(Tracer& tracer) {
  for (auto trace : state.roots) trace(tracer);
}

void add_weak_sweeper(void (*sweep)(Collection)) {
  std::lock_guard guard(state.lock);
  state.weak_sweepers.push_back(sweep);
}

bool is_live(const Cell* cell) { return !contains(cell) || space.is_marked(cell); }

void adopt_finalizable(Mutator& mutator) {
  state.young_finalizable.insert(state.young_finalizable.end(), mutator.new_finalizable.begin(),
                                 mutator.new_finalizable.end());
  mutator.new_finalizable.clear();
}

void for_each_finalizable_cell(void (*visit)(Cell*)) {
  StoppedWorld stopped;
  for (Mutator* mutator : state.mutators) adopt_finalizable(*mutator);
  for (const auto* cells : {&state.old_finalizable, &state.young_finalizable}) std::ranges::for_each(*cells, visit);
}

template <class Visit>
static void for_each_marked_cell(Visit visit) {
  for (size_t word = 0; word < space.frontier * mark_words_per_block; word++) {
    for (uint64_t bits = space.marks.words[word]; bits != 0; bits &= bits - 1) {
      visit(reinterpret_cast<Cell*>(space.start + (word * 64 + std::countr_zero(bits)) * granule));
    }
  }
}

static bool is_listing_cells;

bool is_collection_unwanted() { return is_listing_cells && state.settings.disabled; }

void for_each_cell(void (*visit)(Cell*, void* data), void* data, Collection kind) {
  StoppedWorld stopped;
  is_listing_cells = true;
  collect(kind);
  is_listing_cells = false;
  for_each_marked_cell([=](Cell* cell) { visit(cell, data); });
}

size_t surviving_cell_count() { return state.statistics.surviving_cells; }

void search_live_words(WordSearch& search) {
  Tracer tracer(search);
  auto report = [&] {
    while (!tracer.is_empty()) search.found(tracer.pop());
  };
  trace_global_roots(tracer);
  trace_stacks(tracer);
  for_each_marked_cell([&](Cell* cell) {
    trace_cell(cell, size_of(cell), tracer);
    report();
  });
}

}  // namespace shinku::heap
