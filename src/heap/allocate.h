// Allocation. Any allocation may collect, but never runs Ruby code and never moves a cell. Cells start zeroed.
#pragma once

#include <iterator>

#include "heap/access.h"

namespace shinku::heap {

constexpr size_t granule = 16;
inline constexpr uint16_t class_sizes[] = {16,   32,   48,   64,   80,   96,   112,  128,   160,  192,  224,
                                           256,  320,  384,  448,  512,  640,  768,  896,   1024, 1296, 1632,
                                           2048, 2720, 3264, 4096, 5456, 6544, 8192, 10912, 16384};
constexpr size_t size_class_count = std::size(class_sizes);
constexpr size_t largest_small_size = class_sizes[size_class_count - 1];
// Callers refuse anything larger with a Ruby exception.
constexpr size_t largest_size = size_t{1} << 35;
// Less memory than this, in the heap or outside it, is granted without asking whether there is room.
constexpr size_t least_checked_bytes = size_t{1} << 20;
constexpr size_t least_checked_words = least_checked_bytes / sizeof(uint64_t);

constexpr size_t size_class_of(size_t bytes) {
  if (bytes <= 128) return (bytes - 1) / granule;
  size_t index = 8;
  while (class_sizes[index] < bytes) index++;
  return index;
}

// How many bytes a request really gets.
constexpr size_t usable_size(size_t bytes) {
  return bytes <= largest_small_size ? class_sizes[size_class_of(bytes)] : (bytes + 4095) & ~size_t{4095};
}

// A run of free, zeroed cells of one size class.
struct FreeRun {
  char* next;
  char* end;
};
extern constinit thread_local FreeRun free_runs[size_class_count];

void* refill_and_allocate(size_t size_class);
// A cell that is never traced may do without zeros, which spares writing to pages that it may never use.
enum class Contents : uint8_t { zeros, unspecified };
void* allocate_large(size_t bytes, Contents contents = Contents::zeros);
// Lengthens a cell that is never traced, if it is large and the blocks after it are free. The new bytes hold anything.
bool try_growing_large(Cell* cell, size_t bytes);
// Gives back the end of a large cell. Nothing may point there any more.
void shrink_large(Cell* cell, size_t bytes);

[[gnu::always_inline]] inline void* allocate_in_class(size_t size_class) {
  FreeRun& run = free_runs[size_class];
  char* cell = run.next;
  if (cell == run.end) [[unlikely]]
    return refill_and_allocate(size_class);
  run.next = cell + class_sizes[size_class];
  return cell;
}

[[gnu::always_inline]] inline void start_cell(void* memory, uint64_t header) {
  using Word [[gnu::may_alias]] = uint64_t;
  *static_cast<Word*>(memory) = new_cell_header | header;
}

// For a cell that is no Ruby object, `shape_id` is its header number.
template <class T>
[[gnu::always_inline]] inline T* allocate(CellType type, uint32_t shape_id = 0, size_t bytes = sizeof(T)) {
  void* memory = bytes <= largest_small_size ? allocate_in_class(size_class_of(bytes)) : allocate_large(bytes);
  start_cell(memory, header_bits(type, shape_id));
  return static_cast<T*>(memory);
}

// Whether the heap has room for this much more. Ask before a size that a Ruby program chose, and raise if not.
bool can_allocate(size_t bytes);

// The runtime's finalize_cell runs once this cell is dead.
void finalize_when_dead(Cell* cell);

// Memory outside the heap that a cell owns, so that it counts towards the next collection.
void count_external_bytes(size_t bytes);

}  // namespace shinku::heap
