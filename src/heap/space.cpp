#include "heap/space.h"

#include <sys/mman.h>

#include <bit>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <algorithm>
#include "heap/collector.h"
#include "heap/machine.h"

namespace shinku::heap {

Space space;

namespace {

constexpr size_t preferred_space_bytes = size_t{64} << 30;
constexpr size_t least_space_bytes = size_t{32} << 20;
// Beyond this, dropping dirty pages is cheaper than writing zeros to them, as the cell may never touch them all.
constexpr size_t most_bytes_to_clear = size_t{8} << 20;

// A heap that outgrows this takes huge pages, which spare it most page faults and misses of the TLB.
constexpr size_t small_heap_bytes = size_t{24} << 20;

// One bit for each free block below the frontier. Taking the lowest keeps the nursery in the same memory.
std::vector<uint64_t> free_map;
size_t first_free_word = 0;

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

void drop_pages(uint32_t first, uint32_t count) {
  madvise(space.start_of(first), count * block_bytes, MADV_DONTNEED);
  for (uint32_t block = first; block < first + count; block++) space.blocks[block].is_dirty = false;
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

size_t heap_limit() { return std::min(space.bytes, memory_limit()) / 8 * 7 - least_space_bytes / 4; }

bool has_room_for(size_t bytes) {
  return space.blocks_in_use * block_bytes + bytes <= heap_limit() &&
         (bytes == 0 || find_free_run(blocks_for(bytes)) * block_bytes + bytes <= space.bytes);
}

void reserve_space() {
  // The rest of a limited address space is for stacks, compiled code, libraries and malloc.
  size_t share = std::max(address_space_limit() / 2 / least_space_bytes, size_t{1}) * least_space_bytes;
  for (size_t bytes = std::min(preferred_space_bytes, share); bytes >= least_space_bytes; bytes /= 2) {
    size_t bitmap_bytes = bytes / granule / 8;
    size_t table_bytes = bytes / block_bytes * sizeof(BlockInfo);
    size_t total = block_bytes + bytes + 3 * bitmap_bytes + table_bytes + bytes / card_bytes;
    void* memory = mmap(nullptr, total, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) continue;
    char* next = static_cast<char*>(memory) + (-reinterpret_cast<uintptr_t>(memory) % block_bytes);
    auto take = [&](size_t count) { return (next += count) - count; };
    space.start = take(bytes);
    space.bytes = bytes;
    madvise(space.start + small_heap_bytes, bytes - small_heap_bytes, MADV_HUGEPAGE);
    space.survivors = space.marks = {reinterpret_cast<uint64_t*>(take(bitmap_bytes))};
    space.spare_marks = {reinterpret_cast<uint64_t*>(take(bitmap_bytes))};
    space.slice_marks = {reinterpret_cast<uint64_t*>(take(bitmap_bytes))};
    space.blocks = reinterpret_cast<BlockInfo*>(take(table_bytes));
    space.cards = reinterpret_cast<uint8_t*>(next);
    return;
  }
  abort_with("cannot reserve address space for the heap");
}

uint32_t acquire_blocks(size_t bytes) {
  uint32_t count = blocks_for(bytes);
  uint32_t first = find_free_run(count);
  if (size_t{first} + count > space.bytes / block_bytes) exit_for_lack_of_memory();
  space.frontier = std::max(space.frontier, first + count);
  free_map.resize(space.frontier / 64 + 1);
  for (uint32_t block = first; block < first + count; block++) free_map[block / 64] &= ~(uint64_t{1} << (block % 64));
  space.blocks_in_use += count;
  return first;
}

void clear_blocks(uint32_t first, size_t bytes) {
  uint32_t count = blocks_for(bytes);
  if (bytes > most_bytes_to_clear) drop_pages(first, count);
  for (uint32_t block = first; block < first + count; block++) {
    BlockInfo& info = space.blocks[block];
    if (info.is_dirty) std::memset(space.start_of(block), 0, std::min(block_bytes, bytes));
    info.is_dirty = true;
    bytes -= block_bytes;
  }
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

void return_free_pages(size_t bytes_to_keep) {
  size_t blocks_to_keep = bytes_to_keep / block_bytes;
  uint32_t length = 0;
  for (uint32_t block = 0; block <= space.frontier; block++) {
    bool is_spare = block < space.frontier && is_free(block) && space.blocks[block].is_dirty;
    if (is_spare && blocks_to_keep > 0) {
      blocks_to_keep--;
    } else if (is_spare) {
      length++;
    } else if (length > 0) {
      drop_pages(block - length, length);
      length = 0;
    }
  }
}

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
  const BlockInfo& info = space.blocks[offset / block_bytes];
  if (info.state == BlockState::free) return nullptr;
  Cell* cell = cell_containing(space.start + offset);
  size_t cell_offset = space.offset_of(cell);
  if (space.survivors.test(cell_offset)) return cell;
  bool is_fresh = info.state != BlockState::small || info.is_swept;
  return is_fresh && cell->type != CellType{} ? cell : nullptr;
}

}  // namespace shinku::heap
