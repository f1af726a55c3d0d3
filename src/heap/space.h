// The heap's one address range: blocks of one size class each, runs of blocks for large cells, and the side tables.
// Private to this folder.
#pragma once

#include <algorithm>
#include <vector>

#include "heap/allocate.h"
#include "heap/deadline.h"

namespace shinku::heap {

constexpr size_t block_bytes = size_t{32} << 10;
constexpr size_t card_bytes = 512;
constexpr size_t card_words = card_bytes / sizeof(uint64_t);
constexpr uint8_t dirty_card = 1;
constexpr uint8_t remembered_card = 2;  // It was dirty, and the slices or a middle collection have yet to see it.
constexpr size_t mark_words_per_block = block_bytes / granule / 64;

enum class BlockState : uint8_t { free, small, large, large_tail };

struct BlockInfo {
  uint64_t cell_bytes;
  union {
    uint32_t reciprocal;   // small: divides an offset by cell_bytes.
    uint32_t first_block;  // large_tail
  };
  // It has been allocated in since the last collection. Only then is a type in an unmarked cell's header real.
  bool has_new_cells;
  bool has_dirty_cards;
  BlockState state;
  uint8_t size_class : 5;
  bool has_middle_cells : 1;
  bool is_dirty : 1;           // Its pages may hold something other than zeros.
  bool has_lasting_cells : 1;  // The last major collection left it broken up.
};
static_assert(sizeof(BlockInfo) == 16 && size_class_count <= 32);

// One bit for each granule of the range.
struct Bitmap {
  uint64_t* words;

  [[nodiscard]] bool test(size_t offset) const {
    return (__atomic_load_n(&words[offset / granule / 64], __ATOMIC_RELAXED) & bit(offset)) != 0;
  }
  // Whether the bit was clear.
  bool set(size_t offset) {
    uint64_t& word = words[offset / granule / 64];
    if (word & bit(offset)) return false;
    word |= bit(offset);
    return true;
  }
  bool set_atomically(size_t offset) {
    uint64_t* word = &words[offset / granule / 64];
    uint64_t mask = bit(offset);
    return (__atomic_load_n(word, __ATOMIC_RELAXED) & mask) == 0 &&
           (__atomic_fetch_or(word, mask, __ATOMIC_RELAXED) & mask) == 0;
  }
  // Clears the whole word.
  void clear_around(size_t offset) { words[offset / granule / 64] = 0; }
  void clear_block(uint32_t block) { std::fill_n(of_block(block), mark_words_per_block, 0); }
  void copy_block(Bitmap from, uint32_t block) {
    std::copy_n(from.of_block(block), mark_words_per_block, of_block(block));
  }
  [[nodiscard]] uint64_t* of_block(uint32_t block) const { return words + block * mark_words_per_block; }

 private:
  static uint64_t bit(size_t offset) { return uint64_t{1} << (offset / granule % 64); }
};

struct Space {
  char* start;
  size_t bytes;
  BlockInfo* blocks;
  uint32_t frontier;  // No block from here on has been used.
  uint32_t blocks_in_use;
  Bitmap marks;
  Bitmap spare_marks;  // A major collection marks in it, and the two then change places.
  Bitmap survivors;    // Whichever of these says what survived the last collection.
  Bitmap tenured;
  uint8_t* cards;

  [[nodiscard]] size_t offset_of(const void* address) const { return static_cast<const char*>(address) - start; }
  [[nodiscard]] uint32_t block_of(const void* address) const { return offset_of(address) / block_bytes; }
  [[nodiscard]] char* start_of(uint32_t block) const { return start + block * block_bytes; }
  [[nodiscard]] bool is_marked(const void* cell) const { return marks.test(offset_of(cell)); }
};
extern Space space;

void reserve_space();
constexpr uint32_t blocks_for(size_t bytes) { return (bytes + block_bytes - 1) / block_bytes; }
// Beyond this, programs get NoMemoryError. Allocation itself cannot fail, so it leaves room to reach the next poll.
size_t heap_limit();
// What collections are planned to keep it under.
size_t heap_target();
// For a cell of this size, within that limit. Call it under the heap's lock.
bool has_room_for(size_t bytes);
// The first of a run of blocks. Call it under the heap's lock, and then clear_blocks, which needs none.
uint32_t acquire_blocks(size_t bytes);
// The same for these very blocks, if they are free and within the heap's limit.
bool try_acquiring_blocks(uint32_t first, uint32_t count);
void clear_blocks(uint32_t first, size_t bytes, Contents contents);
// Spares a clean block its page faults, which cost more one by one. Call it before clear_blocks.
void map_pages(uint32_t block);
void release_blocks(uint32_t first, uint32_t count);
// Gives the pages of free blocks back to the system, apart from the lowest ones, which are taken first.
// Returns whether it has finished.
bool return_free_pages(size_t bytes_to_keep, Deadline deadline);
// Of the blocks that have been written to, and not given back.
size_t dirty_heap_bytes();
void clear_bitmap(Bitmap bitmap);

// The cell around any address, if it survived the last collection or was allocated since. Otherwise null.
Cell* find_allocated_cell(uintptr_t address);

[[noreturn]] void abort_with(const char* message);
[[noreturn]] void exit_for_lack_of_memory();

}  // namespace shinku::heap
