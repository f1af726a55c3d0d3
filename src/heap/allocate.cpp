// The slow paths of allocation. Sweeping is lazy: it is the search for the next run of unmarked cells.
#include <sys/sysinfo.h>

#include <array>
#include <bit>
#include <cstring>

#include "heap/state.h"

namespace shinku::heap {

constinit thread_local FreeRun free_runs[size_class_count]{};
constinit thread_local uint32_t sweeping_blocks[size_class_count];

namespace {

// A block with less room than this share would cost more to search than it yields.
constexpr size_t least_free_share = 4;

// How a block of one size class is divided.
struct Grid {
  uint64_t cell_starts[mark_words_per_block];  // Laid out as the marks are.
  size_t used_bytes;
};
constexpr auto grids = [] {
  std::array<Grid, size_class_count> all{};
  for (size_t size_class = 0; size_class < size_class_count; size_class++) {
    auto& [starts, offset] = all[size_class];
    for (; offset + class_sizes[size_class] <= block_bytes; offset += class_sizes[size_class]) {
      starts[offset / granule / 64] |= uint64_t{1} << (offset / granule % 64);
    }
  }
  return all;
}();

size_t used_bytes_of(const BlockInfo& info) { return grids[info.size_class].used_bytes; }

// The first offset from this one on whose bit is set in the words that bits_at gives, or `end`.
template <class Bits>
[[gnu::always_inline]] inline size_t next_set(size_t offset, size_t end, Bits bits_at) {
  size_t word = offset / granule / 64;
  uint64_t bits = bits_at(word) & (~uint64_t{0} << (offset / granule % 64));
  while (bits == 0) {
    if (++word == mark_words_per_block) return end;
    bits = bits_at(word);
  }
  return (word * 64 + std::countr_zero(bits)) * granule;
}

[[gnu::always_inline]] inline bool sweep_next_run(uint32_t block, FreeRun& run) {
  BlockInfo& info = space.blocks[block];
  const uint64_t* starts = grids[info.size_class].cell_starts;
  const uint64_t* marks = space.marks.of_block(block);
  size_t end = used_bytes_of(info);
  if (info.swept_bytes == end) return false;
  size_t first = next_set(info.swept_bytes, end, [=](size_t word) { return starts[word] & ~marks[word]; });
  if (first == end) return false;
  bool one_at_a_time = state.settings.stress_interval != 0;
  size_t last =
      one_at_a_time ? first + info.cell_bytes : next_set(first, end, [=](size_t word) { return marks[word]; });
  info.swept_bytes = last;
  run = {space.start_of(block) + first, space.start_of(block) + last};
  std::memset(run.next, 0, last - first);
  return true;
}

[[gnu::noinline]] void start_block(size_t size_class, FreeRun& run) {
  std::vector<uint32_t>& partial = state.partial_blocks[size_class];
  bool is_new = partial.empty();
  uint32_t block = is_new ? acquire_blocks(block_bytes) : partial.back();
  state.touched_blocks.push_back(block);
  sweeping_blocks[size_class] = block + 1;
  BlockInfo& info = space.blocks[block];
  if (is_new) {
    info.state = BlockState::small;
    info.size_class = size_class;
    info.cell_bytes = class_sizes[size_class];
    info.reciprocal = UINT32_MAX / info.cell_bytes + 1;
    info.swept_bytes = 0;
  } else {
    partial.pop_back();
  }
  if (!is_new || state.settings.stress_interval != 0) {
    sweep_next_run(block, run);
    return;
  }
  info.swept_bytes = used_bytes_of(info);
  run = {space.start_of(block), space.start_of(block) + info.swept_bytes};
}

[[gnu::always_inline]] inline void collect_if_due(size_t bytes) {
  if (state.settings.disabled) return;
  uint32_t interval = state.settings.stress_interval;
  bool is_stressed = interval != 0 && state.statistics.allocated_cells % interval == 0;
  if (is_stressed || state.young_bytes + bytes > state.nursery_bytes) collect_as_needed();
}

void count_allocated(int64_t cells, int64_t bytes) {
  state.statistics.allocated_cells += cells;
  state.statistics.allocated_bytes += bytes;
}

}  // namespace

void* refill_and_allocate(size_t size_class) {
  collect_if_due(0);
  FreeRun& run = free_runs[size_class];
  uint32_t sweeping = sweeping_blocks[size_class];
  if (sweeping == 0 || !sweep_next_run(sweeping - 1, run)) start_block(size_class, run);
  uint32_t bytes = run.end - run.next;
  state.young_bytes += bytes;
  count_allocated(bytes / class_sizes[size_class], bytes);
  return allocate_in_class(size_class);
}

void* allocate_large(size_t bytes) {
  bytes = usable_size(bytes);
  collect_if_due(bytes);
  uint32_t first = acquire_blocks(bytes);
  space.blocks[first].state = BlockState::large;
  space.blocks[first].cell_bytes = bytes;
  for (uint32_t block = first + 1; block < first + blocks_for(bytes); block++) {
    space.blocks[block].state = BlockState::large_tail;
    space.blocks[block].first_block = first;
  }
  state.touched_blocks.push_back(first);
  state.young_bytes += bytes;
  count_allocated(1, static_cast<int64_t>(bytes));
  return space.start_of(first);
}

bool can_allocate(size_t bytes) {
  if (bytes < (size_t{16} << 20)) return true;
  struct sysinfo machine {};
  sysinfo(&machine);
  size_t limit = std::min<size_t>(space.bytes / 2, (machine.totalram + machine.totalswap) * machine.mem_unit);
  auto fits = [&] { return space.blocks_in_use * block_bytes + bytes <= limit; };
  if (bytes > std::min(limit, largest_size)) return false;
  if (!fits() && !state.settings.disabled) collect(Collection::major);
  return fits();
}

void finalize_when_dead(Cell* cell) {
  (space.is_marked(cell) ? state.old_finalizable : state.young_finalizable).push_back(cell);
}

void count_external_bytes(size_t bytes) { state.young_bytes += bytes; }

void retire_runs(Mutator& mutator) {
  for (size_t size_class = 0; size_class < size_class_count; size_class++) {
    FreeRun& run = mutator.runs[size_class];
    count_allocated((run.next - run.end) / class_sizes[size_class], run.next - run.end);
    run = {};
    mutator.sweeping[size_class] = 0;
  }
}

void classify_block(uint32_t block) {
  BlockInfo& info = space.blocks[block];
  if (info.state == BlockState::large && !space.is_marked(space.start_of(block))) {
    release_blocks(block, blocks_for(info.cell_bytes));
  }
  if (info.state != BlockState::small) return;
  info.swept_bytes = 0;
  size_t live_cells = 0;
  for (size_t word = 0; word < mark_words_per_block; word++) {
    if (uint64_t bits = space.marks.of_block(block)[word]) live_cells += std::popcount(bits);
  }
  if (live_cells == 0) return release_blocks(block, 1);
  size_t free_bytes = used_bytes_of(info) - live_cells * info.cell_bytes;
  if (free_bytes >= block_bytes / least_free_share) state.partial_blocks[info.size_class].push_back(block);
}

Statistics statistics() {
  Statistics result = state.statistics;
  for (size_t size_class = 0; size_class < size_class_count; size_class++) {
    size_t unused = free_runs[size_class].end - free_runs[size_class].next;
    result.allocated_bytes -= unused;
    result.allocated_cells -= unused / class_sizes[size_class];
  }
  result.blocks_in_use = space.blocks_in_use;
  return result;
}

}  // namespace shinku::heap
