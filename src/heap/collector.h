// The collector: generational by sticky mark bits, non-moving, conservative on stacks and precise in the heap.
#pragma once

#include "heap/cell.h"

namespace shinku {
class Tracer;
struct WordSearch;
}  // namespace shinku

namespace shinku::heap {

struct Settings {
  bool disabled = false;
  bool defers_major = false;     // A major collection waits for a request, or until memory runs out.
  uint32_t stress_interval = 0;  // Collect every so many allocations.
  bool verify = false;           // Check the barrier's invariants at every collection.
};
const Settings& settings();
void configure(const Settings& settings);

struct Statistics {
  uint64_t minor_collections;
  uint64_t major_collections;
  uint64_t nanoseconds;
  uint64_t allocated_cells;
  uint64_t allocated_bytes;
  uint64_t surviving_cells;
  uint64_t surviving_bytes;
  uint64_t freed_cells;
  uint64_t blocks_in_use;
};
Statistics statistics();

void initialize();

// Only sweepers meet `middle`: a minor collection that also frees old cells which are not yet tenured.
enum class Collection : uint8_t { minor, middle, major };
void collect(Collection kind);
// Whether the old generation has outgrown its plan.
bool is_major_due();

// Runs at every collection. What it visits needs no write barrier.
void add_roots(void (*trace)(Tracer&));
// Runs after marking and before any cell is finalized or reused, to drop weak references. It must not allocate.
void add_weak_sweeper(void (*sweep)(Collection));
// For sweepers: whether the cell outlives this collection.
bool is_live(const Cell* cell);
// For sweepers: whether only a major one can free the cell.
bool is_tenured(const Cell* cell);
// For sweepers: how many do, and a search of those and the roots. It takes about as long as marking them did.
size_t surviving_cell_count();
void search_live_words(WordSearch& search);

// Those that finalize_when_dead was given. The visitor must not allocate in the heap.
void for_each_finalizable_cell(void (*visit)(Cell*));
// Collects, then visits every cell that is left, with the world stopped. The visitor must not allocate in the heap.
void for_each_cell(void (*visit)(Cell*, void* data), void* data, Collection kind = Collection::major);
// The live cell around an address inside the heap, and a cell's usable size.
Cell* cell_containing(const void* address);
size_t size_of(const Cell* cell);
bool contains(const void* address);

}  // namespace shinku::heap
