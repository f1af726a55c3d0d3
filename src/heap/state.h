// What allocation, the barrier and the collector tell each other. Private to this folder.
#pragma once

#include <mutex>

#include "heap/collector.h"
#include "heap/space.h"
#include "heap/tracer.h"

namespace shinku::heap {

struct Mutator {
  FreeRun* runs;
  void** waiting;  // By size class: the next run in the same block, or null.
  const void* stack_base;
  const void* stack_top;  // Null unless it is stopped.
};

struct State {
  Settings settings;
  Statistics statistics;
  size_t young_bytes;  // Handed out since the last collection, with external memory.
  size_t nursery_bytes;
  size_t major_threshold;
  size_t set_aside_bytes;                // Free, but not to be used before the next major collection.
  bool skips_minors;                     // While they would promote most of the nursery, only for it to die when old.
  std::vector<uint32_t> touched_blocks;  // Those that may hold young cells.
  std::vector<uint32_t> partial_blocks[size_class_count];
  std::vector<Cell*> logged_cells;
  std::vector<Cell*> carded_cells;
  std::vector<Cell*> young_finalizable;
  std::vector<Cell*> old_finalizable;
  std::vector<void (*)(Tracer&)> roots;
  std::vector<void (*)(Collection)> weak_sweepers;
  std::vector<Mutator*> mutators;
  std::mutex mutators_lock;
};
extern State& state;
extern constinit thread_local void* waiting_runs[size_class_count];

// Takes back what the thread has not used of its runs.
void retire_runs(Mutator& mutator);
// Frees the block, or lists it for allocation, according to its marks.
void classify_block(uint32_t block, Collection kind);
// Collects whichever generation is due.
void collect_as_needed();

// Call it inside run_stopped.
void trace_stacks(Tracer& tracer);
void trace_global_roots(Tracer& tracer);
// Visits what old cells were given since the last collection, or with no tracer only forgets it.
void drain_barrier_log(Tracer* tracer);
// Traces a cell that a stray word points to. It may be a dead buffer, whose contents have been freed.
void trace_doubtful_cell(Cell* cell, Tracer& tracer);
// After marking: aborts if anything reachable is unmarked.
void verify_marks();

inline Cell* cell_of_entry(uintptr_t entry) { return reinterpret_cast<Cell*>(entry & ~Tracer::tags); }

}  // namespace shinku::heap
