// The steps of a collection, and the choice among its kinds.
#include <algorithm>
#include <bit>
#include <cstdlib>
#include <utility>

#include "heap/hooks.h"
#include "heap/incremental.h"
#include "heap/machine.h"
#include "heap/middle.h"
#include "heap/observer.h"
#include "heap/outside.h"
#include "heap/outside_growth.h"
#include "heap/plan.h"
#include "heap/state.h"
#include "heap/sweep.h"

namespace shinku::heap {

// Never destroyed: other threads may still run while the process exits.
static union Storage {
  State state;
  Storage() : state() {}
  ~Storage() {}
} storage;
State& state = storage.state;

namespace {

constexpr uint64_t minors_per_measurement = 16;
constexpr uint64_t stressed_minors_per_major = 16;

void count_survivors(const Totals& totals, Collection kind) {
  Statistics& counts = state.statistics;
  if (kind == Collection::major) counts.surviving_cells = counts.surviving_bytes = 0;
  counts.surviving_cells += totals.cells;
  counts.surviving_bytes += totals.bytes;
}

Outcome mark(Collection kind) {
  size_t old_bytes = state.statistics.surviving_bytes;
  if (kind == Collection::major) {
    abandon_slices();
    forget_remembered();
    std::swap(space.marks, space.spare_marks);
  }
  Tracer tracer;
  auto started = processor_time();
  drain_barrier_log(kind == Collection::minor ? &tracer : nullptr);
  if (is_marking_in_slices()) note_for_slices(tracer);
  auto before_roots = processor_time();
  trace_global_roots(tracer);
  trace_stacks(tracer);
  auto log_time = before_roots - started;
  started = processor_time();
  Totals totals;
  mark_from(tracer, kind == Collection::minor ? Pass::minor : Pass::major, totals);
  count_survivors(totals, kind);
  space.survivors = space.marks;
  return {old_bytes, totals.promoted_bytes, processor_time() - started + log_time, log_time};
}

void finalize_dead(std::vector<Cell*>& cells) {
  std::erase_if(cells, [](Cell* cell) {
    if (space.is_marked(cell)) return false;
    finalize_cell(cell);
    return true;
  });
}

void forget_dead_cells(Collection kind) {
  for (auto sweep : state.weak_sweepers) sweep(kind);
  for (Mutator* mutator : state.mutators) adopt_finalizable(*mutator);
  finalize_dead(state.young_finalizable);
  std::vector<Cell*>& middle = state.middle.finalizable;
  if (kind != Collection::minor) finalize_dead(middle);
  if (kind == Collection::major) finalize_dead(state.old_finalizable);
  middle.insert(middle.end(), state.young_finalizable.begin(), state.young_finalizable.end());
  state.young_finalizable.clear();
}

void announce(CollectionPhase phase) {
  if (collection_observer) collection_observer(phase);
}

void schedule_slice() {
  state.next_slice_bytes = is_major_under_way() ? state.young_bytes + bytes_between_slices() : SIZE_MAX;
}

void finish_minor(const Outcome& outcome) {
  forget_dead_cells(Collection::minor);
  for (uint32_t block : state.touched_blocks) sweep_after_minor(block);
  plan_after_minor(outcome);
}

// The young cells have been marked.
void finish_middle(const Outcome& outcome) {
  Clock::time_point started = Clock::now();
  size_t bytes_before = middle_bytes();
  for (uint32_t block : state.touched_blocks) add_middle_block(block);
  bool is_marked = try_marking_middle(deadline_for_middle(outcome));
  if (state.settings.verify) verify_marks();
  forget_dead_cells(is_marked ? Collection::middle : Collection::minor);
  sweep_middle();
  plan_after_minor(outcome);
  if (plan_after_middle(bytes_before, Clock::now() - started) == Fate::tenure || !is_marked) tenure();
}

void finish_major(const Outcome& outcome, bool is_all_at_once) {
  forget_dead_cells(Collection::major);
  plan_after_major(outcome);
  start_sweeping();
  if (is_all_at_once) continue_sweeping(no_deadline);
  keep_spare_memory();
  note_major_collection();
}

void collect_while_stopped(Collection kind) {
  announce(CollectionPhase::started);
  Clock::time_point started = Clock::now();
  bool is_all_at_once = kind == Collection::major;
  if (is_all_at_once) continue_sweeping(no_deadline);
  for (Mutator* mutator : state.mutators) retire_runs(*mutator);
  Outcome outcome = mark(is_all_at_once ? Collection::major : Collection::minor);
  outcome.started = started;
  outcome.marked = Clock::now();
  if (std::optional<Totals> totals = is_marking_in_slices() ? try_finishing_slices() : std::nullopt) {
    kind = Collection::major;
    count_survivors(*totals, kind);
  }
  if (state.settings.verify) verify_marks();
  announce(CollectionPhase::marked);
  switch (kind) {
    case Collection::minor: finish_minor(outcome); break;
    case Collection::middle: finish_middle(outcome); break;
    case Collection::major: finish_major(outcome, is_all_at_once); break;
  }
  state.touched_blocks.clear();
  state.young_bytes = 0;
  state.has_sliced = state.slices_await_minor = false;
  schedule_slice();
  state.allocating_threads = 0;
  for (Mutator* mutator : state.mutators) mutator->has_allocated = false;
  state.statistics.freed_cells = state.statistics.allocated_cells - state.statistics.surviving_cells;
  (kind == Collection::major ? state.statistics.major_collections : state.statistics.minor_collections)++;
  state.statistics.nanoseconds += std::chrono::nanoseconds(Clock::now() - started).count();
  announce(CollectionPhase::ended);
}

void run_slice_while_stopped() {
  Clock::time_point started = Clock::now();
  if (!is_marking_in_slices()) {
    continue_sweeping(deadline_for_slice());
  } else if (run_slice(deadline_for_slice())) {
    state.slices_await_minor = true;
  }
  state.has_sliced = true;
  schedule_slice();
  Clock::duration pause = Clock::now() - started;
  state.slicing_time += pause;
  state.statistics.nanoseconds += std::chrono::nanoseconds(pause).count();
}

// malloc gives back the top of its heap once 128 KB are free there, so a library such as zlib would fault its state in
// at each call. Freeing a mapped chunk raises that to twice its size. mallopt would stop it from rising further.
void raise_trim_threshold() {
  void* volatile chunk = std::malloc(size_t{512} << 10);
  std::free(chunk);
}

}  // namespace

void (*collection_observer)(CollectionPhase);

void initialize() {
  reserve_space();
  raise_trim_threshold();
  keep_spare_memory();
  make_first_plan();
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

bool is_major_under_way() { return is_marking_in_slices() || is_sweeping(); }

void continue_major() {
  size_t due_at = state.next_slice_bytes;
  StoppedWorld stopped;
  if (state.next_slice_bytes == due_at && is_major_under_way()) run_stopped([] { run_slice_while_stopped(); });
}

void collect_as_needed() {
  const Statistics& counts = state.statistics;
  uint64_t count = collection_count();
  StoppedWorld stopped;
  if (count != collection_count()) return;
  bool is_stressed = state.settings.stress_interval != 0;
  // Large allocations, and stress, can bring one collection after another with no slice between them.
  if (is_major_under_way() && (is_stressed || !state.has_sliced)) continue_major();
  bool is_due = !state.settings.defers_major && !is_major_under_way() &&
                (is_major_due() || has_outside_outgrown() || (is_stressed && count % stressed_minors_per_major == 0));
  if (is_due && choose_slices()) start_slices();
  Collection kind = is_due && !is_marking_in_slices() ? Collection::major : Collection::minor;
  if (kind == Collection::minor && !is_major_under_way() && is_middle_due()) {
    if (should_skip_middle()) {
      tenure();
    } else {
      kind = Collection::middle;
    }
  }
  collect(kind);
  if (kind != Collection::major && collection_count() % minors_per_measurement == 0) watch_outside_memory();
  if (counts.surviving_bytes < small_old_bytes || has_room_for(0)) return;
  if (kind != Collection::major) collect(Collection::major);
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
  for (const auto* cells : {&state.old_finalizable, &state.middle.finalizable, &state.young_finalizable})
    std::ranges::for_each(*cells, visit);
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
