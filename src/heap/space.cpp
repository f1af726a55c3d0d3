#include "heap/space.h"

#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <algorithm>
#include <array>
#include <atomic>
#include <span>
#include <utility>
#include "heap/collector.h"
#include "heap/hooks.h"
#include "heap/machine.h"
#include "heap/outside.h"
#include "heap/reservation.h"

namespace shinku::heap {

Space space;

namespace {

constexpr size_t most_space_bytes = size_t{64} << 30;
constexpr size_t least_heap_bytes = size_t{32} << 20;
// So much beyond the frontier is kept usable, for a program to reach its next poll once the system gives no more.
constexpr size_t margin_bytes = size_t{8} << 20;
// Beyond this, dropping dirty pages is cheaper than writing zeros to them, as the cell may never touch them all.
constexpr size_t most_bytes_to_clear = size_t{8} << 20;

// A heap that outgrows this takes huge pages, which spare it most page faults and misses of the TLB.
constexpr size_t small_heap_bytes = size_t{32} << 20;
constexpr size_t blocks_per_huge_page = (size_t{2} << 20) / block_bytes;

// One bit for each free block below the frontier. Taking the lowest keeps the nursery in the same memory.
std::vector<uint64_t> free_map;
size_t first_free_word = 0;
std::atomic<size_t> dirty_block_count;

// The cells, and the tables that have a byte for so many of theirs.
struct Range {
  size_t scale;
  Reservation reservation;
};
constexpr size_t bitmap_scale = granule * 8;
enum RangeIndex : uint8_t { cells, marks, spare_marks, tenured, blocks, cards };
std::array<Range, 6> ranges{
    {{1}, {bitmap_scale}, {bitmap_scale}, {bitmap_scale}, {block_bytes / sizeof(BlockInfo)}, {card_bytes}}};
size_t usable_bytes = 0;
size_t most_heap_bytes = 0;

bool make_usable(size_t bytes) {
  if (bytes <= usable_bytes) return true;
  bytes += -bytes % margin_bytes;
  auto extend = [bytes](Range& range) { return range.reservation.extend(bytes / range.scale); };
  if (bytes > space.bytes || !std::ranges::all_of(ranges, extend)) return false;
  size_t huge_start = std::max(std::exchange(usable_bytes, bytes), small_heap_bytes);
  if (huge_start < bytes) madvise(space.start + huge_start, bytes - huge_start, MADV_HUGEPAGE);
  return true;
}

size_t heap_share_of(size_t memory_bytes) {
  size_t left = std::max(memory_bytes - std::min(memory_bytes, outside_bytes()), least_heap_bytes);
  return std::min(most_heap_bytes, left) / 8 * 7 - margin_bytes;
}

bool is_free(uint32_t block) { return (free_map[block / 64] >> (block % 64) & 1) != 0; }

uint32_t find_free_run(uint32_t count) {
  while (first_free_word < free_map.size() && free_map[first_free_word] == 0) first_free_word++;
  uint32_t length = 0;
  for (uint32_t block = first_free_word * 64; block < space.frontier; block++) {
    if (is_free(block)) {
      if (++length == count) return block + 1 - count;
      continue;
    }
    length = 0;
    uint64_t later = free_map[block / 64] >> (block % 64);
    block = later == 0 ? block | 63 : block + std::countr_zero(later) - 1;
  }
  return space.frontier - length;
}

void take_blocks(uint32_t first, uint32_t count) {
  space.frontier = std::max(space.frontier, first + count);
  free_map.resize(space.frontier / 64 + 1);
  for (uint32_t block = first; block < first + count; block++) free_map[block / 64] &= ~(uint64_t{1} << (block % 64));
  space.blocks_in_use += count;
}

// A page may be larger than a block. Those that share one with a block outside the run stay as they are.
void drop_pages(uint32_t first, uint32_t count) {
  uint32_t blocks_per_page = blocks_for(getpagesize());
  uint32_t end = (first + count) / blocks_per_page * blocks_per_page;
  first += -first % blocks_per_page;
  if (first >= end || madvise(space.start_of(first), (end - first) * block_bytes, MADV_DONTNEED) != 0) return;
  for (BlockInfo& info : std::span(space.blocks + first, space.blocks + end)) {
    if (info.is_dirty) dirty_block_count--;
    info.is_dirty = false;
  }
}

}  // namespace

void abort_with(const char* message) {
  std::fprintf(stderr, "shinku: %s\n", message);
  std::abort();
}

void exit_for_lack_of_memory() {
  std::fputs("shinku: failed to allocate memory (NoMemoryError)\n", stderr);
  std::_Exit(1);
}

size_t heap_limit() { return heap_share_of(memory_limit()); }
size_t heap_target() { return heap_share_of(memory_target()); }

bool has_room_for(size_t bytes) {
  if (space.blocks_in_use * block_bytes + bytes > heap_limit()) return false;
  return bytes == 0 || make_usable(find_free_run(blocks_for(bytes)) * block_bytes + bytes + margin_bytes);
}

void reserve_space() {
  // Valgrind, for one, has no range that long to give.
  for (space.bytes = most_space_bytes;; space.bytes /= 2) {
    ranges[cells].reservation = Reservation(space.bytes);
    if (ranges[cells].reservation.extend(1) || space.bytes == least_heap_bytes) break;
  }
  // The rest of a limited address space is for stacks, compiled code, libraries and malloc.
  most_heap_bytes = std::clamp(address_space_limit() / 2, least_heap_bytes, space.bytes);
  for (Range& range : std::span(ranges).subspan(cells + 1)) range.reservation = Reservation(space.bytes / range.scale);
  auto bitmap = [](RangeIndex index) { return Bitmap{reinterpret_cast<uint64_t*>(ranges[index].reservation.start())}; };
  space.start = ranges[cells].reservation.start();
  space.survivors = space.marks = bitmap(marks);
  space.spare_marks = bitmap(spare_marks);
  space.tenured = bitmap(tenured);
  space.blocks = reinterpret_cast<BlockInfo*>(ranges[blocks].reservation.start());
  space.cards = reinterpret_cast<uint8_t*>(ranges[cards].reservation.start());
  if (!make_usable(2 * margin_bytes)) exit_for_lack_of_memory();
}

uint32_t acquire_blocks(size_t bytes) {
  uint32_t count = blocks_for(bytes);
  uint32_t first = find_free_run(count);
  size_t end = (size_t{first} + count) * block_bytes;
  while (end > space.frontier * block_bytes && !make_usable(end + margin_bytes)) {
    if (try_releasing_spare_memory()) continue;
    if (!make_usable(end)) exit_for_lack_of_memory();
    report_exhaustion();
    break;
  }
  take_blocks(first, count);
  return first;
}

bool try_acquiring_blocks(uint32_t first, uint32_t count) {
  for (uint32_t block = first; block < std::min(first + count, space.frontier); block++) {
    if (!is_free(block)) return false;
  }
  if ((size_t{space.blocks_in_use} + count) * block_bytes > heap_limit()) return false;
  if (!make_usable((size_t{first} + count) * block_bytes + margin_bytes)) return false;
  take_blocks(first, count);
  return true;
}

void clear_blocks(uint32_t first, size_t bytes, Contents contents) {
  uint32_t count = blocks_for(bytes);
  if (bytes > most_bytes_to_clear) drop_pages(first, count);
  for (uint32_t block = first; block < first + count; block++) {
    BlockInfo& info = space.blocks[block];
    if (info.is_dirty && contents == Contents::zeros)
      std::memset(space.start_of(block), 0, std::min(block_bytes, bytes));
    if (!info.is_dirty) dirty_block_count++;
    info.is_dirty = true;
    bytes -= block_bytes;
  }
  // Until the caller writes the header, it must be that of a free cell.
  if (contents != Contents::zeros) std::memset(space.start_of(first), 0, sizeof(Cell));
}

void map_pages(uint32_t block) {
  if (!space.blocks[block].is_dirty && block < small_heap_bytes / block_bytes)
    madvise(space.start_of(block), block_bytes, MADV_POPULATE_WRITE);
}

void release_blocks(uint32_t first, uint32_t count) {
  for (uint32_t block = first; block < first + count; block++) {
    space.blocks[block].state = BlockState::free;
    free_map[block / 64] |= uint64_t{1} << (block % 64);
  }
  first_free_word = std::min<size_t>(first_free_word, first / 64);
  space.blocks_in_use -= count;
}

bool return_free_pages(size_t bytes_to_keep, Deadline deadline) {
  auto is_spare = [](uint32_t block) { return is_free(block) && space.blocks[block].is_dirty; };
  size_t blocks_to_keep = space.blocks_in_use + bytes_to_keep / block_bytes;
  for (uint32_t end = space.frontier; end > 0 && dirty_block_count > blocks_to_keep;) {
    if (!is_spare(end - 1)) {
      end--;
      continue;
    }
    uint32_t first = end - 1;
    while (first % blocks_per_huge_page != 0 && is_spare(first - 1)) first--;
    drop_pages(first, end - first);
    end = first;
    if (deadline.has_passed()) return false;
  }
  return true;
}

size_t dirty_heap_bytes() { return dirty_block_count * block_bytes; }

void clear_bitmap(Bitmap bitmap) {
  std::memset(bitmap.words, 0, space.frontier * mark_words_per_block * sizeof(uint64_t));
}

bool contains(const void* address) { return space.offset_of(address) < space.bytes; }

size_t size_of(const Cell* cell) { return space.blocks[space.block_of(cell)].cell_bytes; }

Cell* cell_containing(const void* address) {
  uint32_t block = space.block_of(address);
  const BlockInfo& info = space.blocks[block];
  if (info.state != BlockState::small) {
    return reinterpret_cast<Cell*>(space.start_of(info.state == BlockState::large ? block : info.first_block));
  }
  uint64_t index = (space.offset_of(address) % block_bytes * info.reciprocal) >> 32;
  return reinterpret_cast<Cell*>(space.start_of(block) + index * info.cell_bytes);
}

Cell* find_allocated_cell(uintptr_t address) {
  size_t offset = address - reinterpret_cast<uintptr_t>(space.start);
  if (offset >= space.frontier * block_bytes) return nullptr;
  // For log_cells_in_use, a stale word may point into a block that another thread is starting.
  if (std::atomic_ref(space.blocks[offset / block_bytes].state).load(std::memory_order_acquire) == BlockState::free)
    return nullptr;
  Cell* cell = cell_containing(space.start + offset);
  if (space.survivors.test(space.offset_of(cell))) return cell;
  return space.blocks[space.block_of(cell)].has_new_cells && cell->type != CellType{} ? cell : nullptr;
}

}  // namespace shinku::heap
