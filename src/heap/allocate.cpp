// The slow paths of allocation. Sweeping is lazy: a block is swept when a thread is about to allocate in it.

#include <gmp.h>

#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "heap/dead_stack.h"
#include "heap/hooks.h"
#include "heap/machine.h"
#include "heap/observer.h"
#include "heap/outside_growth.h"
#include "heap/plan.h"
#include "heap/stack_probe.h"
#include "heap/state.h"
#include "heap/world.h"

constinit thread_local uint8_t shinku::denied_accesses[UINT8_MAX + 1];
constinit thread_local uint64_t shinku::new_cell_header;

namespace shinku::heap {

constinit thread_local FreeRun free_runs[size_class_count]{};
constinit thread_local void* waiting_runs[size_class_count];

namespace {

// A block with less room than this share would cost more to search than it yields.
constexpr size_t least_free_share = 4;
constexpr size_t least_mean_run_bytes = 512;

// What can_allocate last allowed this thread.
constinit thread_local size_t approved_bytes;

// How a block of one size class is divided.
struct Grid {
  uint64_t cell_starts[mark_words_per_block];  // Laid out as the marks are.
  size_t used_bytes;
  uint32_t reciprocal;  // Divides an offset by the cells' size.
};
constexpr auto grids = [] {
  std::array<Grid, size_class_count> all{};
  for (size_t size_class = 0; size_class < size_class_count; size_class++) {
    auto& [starts, offset, reciprocal] = all[size_class];
    reciprocal = UINT32_MAX / class_sizes[size_class] + 1;
    for (; offset + class_sizes[size_class] <= block_bytes; offset += class_sizes[size_class]) {
      starts[offset / granule / 64] |= uint64_t{1} << (offset / granule % 64);
    }
  }
  return all;
}();

int64_t cells_in(uint64_t run_bytes, size_t size_class) {
  return int64_t(run_bytes * grids[size_class].reciprocal >> 32);
}

size_t used_bytes_of(const BlockInfo& info) { return grids[info.size_class].used_bytes; }

// A swept run that waits its turn keeps this in its first cell, whose header stays that of a free cell.
struct WaitingRun {
  Cell header;
  uint32_t bytes;
  uint32_t distance_to_next;  // Zero for the last.
};
static_assert(sizeof(WaitingRun) <= granule);

// Calls visit(word, bits) with the cells of a block at which a run of unmarked cells starts or ends.
template <class Visit>
[[gnu::always_inline]] inline void each_word_of_edges(uint32_t block, Visit visit) {
  const uint64_t* starts = grids[space.blocks[block].size_class].cell_starts;
  const uint64_t* marks = space.marks.of_block(block);
  bool follows_free_cell = false;
  for (size_t word = 0; word < mark_words_per_block; word++) {
    // The carry of an addition takes each free cell's bit across the gap to the next cell's.
    uint64_t free = starts[word] & ~marks[word];
    unsigned __int128 sum = (static_cast<unsigned __int128>(free) << 1 | follows_free_cell) + ~starts[word];
    follows_free_cell = (sum >> 64) != 0;
    visit(word, (static_cast<uint64_t>(sum) ^ free) & starts[word]);
  }
}

// Zeroes and links the runs of a block that has some, and returns the first.
[[gnu::noinline]] WaitingRun* sweep(uint32_t block) {
  uint16_t edges[block_bytes / granule + 1];
  size_t count = 0;
  each_word_of_edges(block, [&](size_t word, uint64_t bits) {
    for (; bits != 0; bits &= bits - 1) edges[count++] = (word * 64 + std::countr_zero(bits)) * granule;
  });
  if (count % 2 != 0) edges[count++] = used_bytes_of(space.blocks[block]);
  char* start = space.start_of(block);
  for (size_t index = 0; index < count; index += 2) {
    auto* run = reinterpret_cast<WaitingRun*>(start + edges[index]);
    uint32_t bytes = edges[index + 1] - edges[index];
    std::memset(static_cast<void*>(run), 0, bytes);
    run->bytes = bytes;
    run->distance_to_next = index + 2 < count ? edges[index + 2] - edges[index] : 0;
  }
  return reinterpret_cast<WaitingRun*>(start + edges[0]);
}

WaitingRun* start_new_block(uint32_t block, size_t size_class) {
  // A thread that has filled one block of this size will probably fill the next.
  static constinit thread_local bool has_had_block[size_class_count];
  if (std::exchange(has_had_block[size_class], true)) map_pages(block);
  clear_blocks(block, block_bytes, Contents::zeros);
  BlockInfo& info = space.blocks[block];
  info.has_lasting_cells = false;
  info.size_class = size_class;
  info.cell_bytes = class_sizes[size_class];
  info.reciprocal = grids[size_class].reciprocal;
  publish(info.state, BlockState::small);
  auto* run = reinterpret_cast<WaitingRun*>(space.start_of(block));
  run->bytes = used_bytes_of(info);
  return run;
}

// Whether the rest of the nursery fits in free blocks whose pages are in use anyway.
bool has_blocks_to_spare() {
  size_t nursery_left = state.nursery_bytes - std::min(state.nursery_bytes, state.young_bytes);
  return dirty_heap_bytes() > (space.blocks_in_use + 1) * block_bytes + nursery_left;
}

// Null if a new block is better. Short runs are slow to allocate in, and so are used only to save memory.
std::vector<uint32_t>* blocks_to_reuse(size_t size_class) {
  auto& [roomy, broken_up] = state.partial_blocks[size_class];
  if (!roomy.empty()) return &roomy;
  return broken_up.empty() || has_blocks_to_spare() ? nullptr : &broken_up;
}

// Only choosing the block needs the lock.
WaitingRun* start_block(size_t size_class) {
  std::unique_lock guard(state.lock);
  std::vector<uint32_t>* partial = blocks_to_reuse(size_class);
  bool is_new = !partial;
  uint32_t block = is_new ? acquire_blocks(block_bytes) : partial->back();
  if (!is_new) partial->pop_back();
  state.touched_blocks.push_back(block);
  guard.unlock();
  space.blocks[block].has_new_cells = true;
  return is_new ? start_new_block(block, size_class) : sweep(block);
}

void add_to_totals(Mutator& mutator) {
  state.young_bytes += std::max<int64_t>(mutator.uncounted_bytes, 0);
  state.statistics.allocated_cells += std::exchange(mutator.uncounted_cells, 0);
  state.statistics.allocated_bytes += std::exchange(mutator.uncounted_bytes, 0);
}

// Each processor that allocates has a cache, and so a nursery, of its own.
bool is_nursery_full(size_t more_bytes) {
  size_t others = state.allocating_threads > 1 ? std::min(state.allocating_threads, processor_count()) - 1 : 0;
  return state.young_bytes + more_bytes > state.nursery_bytes + others * usual_nursery_bytes;
}

enum class Due : uint8_t { nothing, slice, collection };

// Call it under the lock.
Due work_due(size_t more_bytes) {
  if (state.settings.disabled) return Due::nothing;
  if (is_nursery_full(more_bytes) || (has_outside_outgrown() && !is_major_under_way())) return Due::collection;
  if (state.young_bytes + more_bytes <= state.next_slice_bytes) return Due::nothing;
  return state.slices_await_minor ? Due::collection : Due::slice;
}

Due count_and_find_work(size_t bytes) {
  std::lock_guard guard(state.lock);
  add_to_totals(*this_mutator);
  if (!std::exchange(this_mutator->has_allocated, true)) state.allocating_threads++;
  uint32_t interval = state.settings.disabled ? 0 : state.settings.stress_interval;
  return interval != 0 && state.statistics.allocated_cells % interval == 0 ? Due::collection : work_due(bytes);
}

void collect_if_due(size_t bytes) {
  probe_stack();
  switch (count_and_find_work(bytes)) {
    case Due::nothing: return;
    case Due::slice: return continue_major();
    case Due::collection: collect_as_needed(); has_collected = true;
  }
}

// In one block's worth of marks. GMP uses the processor's instruction for this, which a portable build may not.
size_t count_bits(const uint64_t* words) { return mpn_popcount(words, mark_words_per_block); }

// Whether allocation would have to stop for the next run after every few cells.
bool has_short_runs(uint32_t block, size_t free_bytes) {
  uint64_t edges[mark_words_per_block];
  each_word_of_edges(block, [&](size_t word, uint64_t bits) { edges[word] = bits; });
  return free_bytes < count_bits(edges) / 2 * least_mean_run_bytes;
}

void count_allocated(Mutator& mutator, int64_t cells, int64_t bytes) {
  mutator.uncounted_cells += cells;
  mutator.uncounted_bytes += bytes;
}

[[gnu::always_inline]] inline void* take_waiting_run(size_t size_class) {
  auto* run = static_cast<WaitingRun*>(waiting_runs[size_class]);
  char* first = reinterpret_cast<char*>(run);
  auto [header, bytes, distance] = std::exchange(*run, {});
  waiting_runs[size_class] = distance == 0 ? nullptr : first + distance;
  free_runs[size_class] = {first + class_sizes[size_class], first + bytes};
  count_allocated(*this_mutator, cells_in(bytes, size_class), bytes);
  return first;
}

void (*allocation_observer)(const void* cell);

// Under stress or observation every allocation must come here, so a run is one cell.
bool goes_cell_by_cell() { return state.settings.stress_interval != 0 || allocation_observer; }

void* observed(void* cell) {
  if (allocation_observer) allocation_observer(cell);
  return cell;
}

void split_off_one_cell(size_t size_class) {
  auto* run = static_cast<WaitingRun*>(waiting_runs[size_class]);
  uint32_t cell_bytes = class_sizes[size_class];
  if (run->bytes == cell_bytes) return;
  auto* rest = reinterpret_cast<WaitingRun*>(reinterpret_cast<char*>(run) + cell_bytes);
  *rest = {{}, run->bytes - cell_bytes, run->distance_to_next == 0 ? 0 : run->distance_to_next - cell_bytes};
  *run = {{}, cell_bytes, cell_bytes};
}

bool make_room_for(size_t bytes) {
  auto fits = [bytes] {
    std::lock_guard guard(state.lock);
    return has_room_for(bytes);
  };
  if (fits()) return true;
  if (!state.settings.disabled) collect(Collection::major);
  return fits();
}

void label_tail(uint32_t first, uint32_t from, uint32_t end) {
  for (uint32_t block = from; block < end; block++) {
    space.blocks[block].first_block = first;
    publish(space.blocks[block].state, BlockState::large_tail);
  }
}

[[gnu::noinline]] void* refill_slowly(size_t size_class) {
  clear_dead_stack();
  collect_if_due(0);
  if (!waiting_runs[size_class]) waiting_runs[size_class] = start_block(size_class);
  if (goes_cell_by_cell()) split_off_one_cell(size_class);
  return observed(take_waiting_run(size_class));
}

}  // namespace

void* refill_and_allocate(size_t size_class) {
  if (!waiting_runs[size_class] || goes_cell_by_cell()) [[unlikely]]
    return refill_slowly(size_class);
  return take_waiting_run(size_class);
}

void* allocate_large(size_t bytes, Contents contents) {
  bytes = usable_size(bytes);
  collect_if_due(bytes);
  // Nobody has asked about a buffer that grows by doubling, so the step before the one that would fail is refused.
  bool is_unasked = bytes >= least_checked_bytes && bytes > std::exchange(approved_bytes, 0) + block_bytes;
  if (is_unasked && !make_room_for(3 * bytes)) report_exhaustion();
  std::unique_lock guard(state.lock);
  uint32_t first = acquire_blocks(bytes);
  state.touched_blocks.push_back(first);
  guard.unlock();
  clear_blocks(first, bytes, contents);
  space.blocks[first].cell_bytes = bytes;
  publish(space.blocks[first].state, BlockState::large);
  space.blocks[first].has_new_cells = true;
  label_tail(first, first + 1, first + blocks_for(bytes));
  count_allocated(*this_mutator, 1, static_cast<int64_t>(bytes));
  return observed(space.start_of(first));
}

bool try_growing_large(Cell* cell, size_t bytes) {
  uint32_t first = space.block_of(cell);
  if (space.blocks[first].state != BlockState::large || is_major_under_way()) return false;
  bytes = usable_size(bytes);
  size_t old_bytes = space.blocks[first].cell_bytes;
  uint32_t old_end = first + blocks_for(old_bytes);
  uint32_t count = blocks_for(bytes) - blocks_for(old_bytes);
  std::unique_lock guard(state.lock);
  if (!try_acquiring_blocks(old_end, count)) return false;
  // No minor collection will count an old cell again.
  if (space.is_marked(cell)) state.statistics.surviving_bytes += bytes - old_bytes;
  if (space.tenured.test(space.offset_of(cell))) state.middle.tenured.bytes += bytes - old_bytes;
  guard.unlock();
  if (count != 0) clear_blocks(old_end, count * block_bytes, Contents::unspecified);
  label_tail(first, old_end, old_end + count);
  space.blocks[first].cell_bytes = bytes;
  count_allocated(*this_mutator, 0, static_cast<int64_t>(bytes - old_bytes));
  return true;
}

void shrink_large(Cell* cell, size_t bytes) {
  bytes = usable_size(std::max(bytes, largest_small_size + 1));
  uint32_t first = space.block_of(cell);
  std::lock_guard guard(state.lock);
  size_t old_bytes = std::exchange(space.blocks[first].cell_bytes, bytes);
  release_blocks(first + blocks_for(bytes), blocks_for(old_bytes) - blocks_for(bytes));
  count_allocated(*this_mutator, 0, -static_cast<int64_t>(old_bytes - bytes));
}

void set_allocation_observer(void (*observer)(const void* cell)) {
  StoppedWorld stopped;
  allocation_observer = observer;
  for (Mutator* mutator : state.mutators) retire_runs(*mutator);
}

bool can_allocate(size_t bytes) {
  if (bytes < least_checked_bytes) return true;
  if (bytes > std::min(heap_limit(), largest_size) || !make_room_for(bytes)) return false;
  approved_bytes = bytes;
  return true;
}

void finalize_when_dead(Cell* cell) {
  probe_stack();
  watch_outside_memory();
  this_mutator->new_finalizable.push_back(cell);
}

void add_young_bytes(size_t bytes) {
  std::lock_guard guard(state.lock);
  state.young_bytes += bytes;
  if (work_due(0) == Due::collection) retire_runs(*this_mutator);
}

void count_external_bytes(size_t bytes) {
  probe_stack();
  watch_outside_memory();
  add_young_bytes(bytes);
}

void retire_runs(Mutator& mutator) {
  for (size_t size_class = 0; size_class < size_class_count; size_class++) {
    FreeRun& run = mutator.runs[size_class];
    count_allocated(mutator, -cells_in(run.end - run.next, size_class), run.next - run.end);
    run = {};
    mutator.waiting[size_class] = nullptr;
  }
  add_to_totals(mutator);
}

void classify_block(uint32_t block, Collection kind) {
  BlockInfo& info = space.blocks[block];
  bool had_new_cells = std::exchange(info.has_new_cells, false);
  if (info.state == BlockState::large && !space.is_marked(space.start_of(block))) {
    release_blocks(block, blocks_for(info.cell_bytes));
  }
  if (info.state != BlockState::small) return;
  size_t live_cells = count_bits(space.marks.of_block(block));
  if (live_cells == 0) return release_blocks(block, 1);
  size_t free_bytes = used_bytes_of(info) - live_cells * info.cell_bytes;
  if (free_bytes < block_bytes / least_free_share) return;
  bool is_broken_up = (kind == Collection::minor && info.has_lasting_cells) || has_short_runs(block, free_bytes);
  // What has just broken up a block of the nursery is mostly dead by the next middle collection.
  bool will_clear = kind == Collection::minor && had_new_cells && !info.has_lasting_cells && !do_survivors_last();
  if (is_broken_up && will_clear) {
    state.set_aside_bytes += free_bytes;
    return;
  }
  if (kind == Collection::major) info.has_lasting_cells = is_broken_up;
  state.partial_blocks[info.size_class][is_broken_up].push_back(block);
}

Statistics statistics() {
  std::lock_guard guard(state.lock);
  add_to_totals(*this_mutator);
  Statistics result = state.statistics;
  for (size_t size_class = 0; size_class < size_class_count; size_class++) {
    size_t unused = free_runs[size_class].end - free_runs[size_class].next;
    result.allocated_bytes -= unused;
    result.allocated_cells -= cells_in(unused, size_class);
  }
  result.blocks_in_use = space.blocks_in_use;
  return result;
}

}  // namespace shinku::heap
