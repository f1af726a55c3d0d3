// What allocation, the barrier and the collector tell each other. Private to this folder.
#pragma once

#include <chrono>
#include <mutex>

#include "heap/collector.h"
#include "heap/space.h"
#include "heap/tracer.h"
#include "heap/world.h"

namespace shinku::heap {

constexpr size_t least_nursery_bytes = size_t{4} << 20;

// The old cells that have been stored into since the last collection.
struct BarrierLog {
  std::vector<Cell*> cells;
  std::vector<Cell*> carded_buffers;

  void take_over(BarrierLog& other);
};

struct Mutator {
  ThreadState* thread;
  FreeRun* runs;
  void** waiting;  // By size class: the next run in the same block, or null.
  const void* stack_base;
  const void* stack_top = nullptr;  // Null unless it is stopped.
  BarrierLog log;
  std::vector<Cell*> new_finalizable;  // Kept apart until a collection, which spares each one a lock.
  // What it has allocated, and not yet added to the totals.
  int64_t uncounted_cells = 0;
  int64_t uncounted_bytes = 0;
  bool has_allocated = false;  // Since the last collection.
};
extern constinit thread_local Mutator* this_mutator;

struct State {
  Settings settings;
  Statistics statistics;
  size_t young_bytes;  // Handed out since the last collection, with external memory.
  size_t nursery_bytes;
  size_t major_threshold;
  size_t old_growth;  // How far that lies above what the last major collection left.
  std::chrono::steady_clock::time_point end_of_major;
  std::chrono::steady_clock::duration slicing_time;  // Of the major collection that is under way.
  size_t set_aside_bytes;                            // Free, but not to be used before the next major collection.
  bool skips_minors;                     // While they would promote most of the nursery, only for it to die when old.
  std::vector<uint32_t> touched_blocks;  // Those that may hold young cells.
  std::vector<uint32_t> partial_blocks[size_class_count];
  BarrierLog orphaned_log;  // Of the threads that have ended.
  size_t allocating_threads;
  std::vector<Cell*> young_finalizable;
  std::vector<Cell*> old_finalizable;
  std::vector<void (*)(Tracer&)> roots;
  std::vector<void (*)(Collection)> weak_sweepers;
  std::vector<Mutator*> mutators;
  std::mutex lock;  // For all of this and the free blocks, unless the world is stopped. Nobody stops while holding it.
};
extern State& state;
extern constinit thread_local void* waiting_runs[size_class_count];

// Counts memory outside the heap as allocated. If that makes a collection due, the thread's next allocation starts it.
void add_young_bytes(size_t bytes);
// Takes back what the thread has not used of its runs.
void retire_runs(Mutator& mutator);
// Frees the block, or lists it for allocation, according to its marks.
void classify_block(uint32_t block, Collection kind);
// Collects whichever generation is due, unless another thread gets there first.
void collect_as_needed();

// Of what has been marked.
struct Totals {
  size_t cells = 0;
  size_t bytes = 0;
  size_t promoted_bytes = 0;
};
// Marks all that the tracer's entries reach.
Totals mark_from(Tracer& tracer, Collection kind);
// Marks about so many cells, all of them old, and leaves the rest in the tracer.
void mark_slice(Tracer& tracer, size_t most_cells, Totals& totals);

void forget_marking_helpers();

// Call it with the world stopped, inside run_stopped.
void trace_stacks(Tracer& tracer);
void trace_global_roots(Tracer& tracer);
// Visits what old cells were given since the last collection, or with no tracer only forgets it.
void drain_barrier_log(Tracer* tracer);
// Traces a cell that a stray word points to. It may be a dead buffer, whose contents have been freed.
void trace_ambiguous_cell(Cell* cell, Tracer& tracer);
// After marking: aborts if anything reachable is unmarked.
void verify_marks();

// With the world stopped, or for a thread that ends.
void adopt_finalizable(Mutator& mutator);

inline Cell* cell_of_entry(uintptr_t entry) { return reinterpret_cast<Cell*>(entry & ~Tracer::tags); }

}  // namespace shinku::heap
