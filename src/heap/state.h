// What allocation, the barrier and the collector tell each other. Private to this folder.
#pragma once

#include <cstring>
#include <mutex>

#include "heap/collector.h"
#include "heap/deadline.h"
#include "heap/space.h"
#include "heap/tracer.h"
#include "heap/world.h"

namespace shinku::heap {

constexpr size_t usual_nursery_bytes = size_t{4} << 20;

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

// Of what has been marked.
struct Totals {
  size_t cells = 0;
  size_t bytes = 0;
  size_t promoted_bytes = 0;
};

struct Middle {
  std::vector<uint32_t> blocks;
  std::vector<Cell*> finalizable;
  BarrierLog remembered;  // The tenured cells that may point to it.
  Totals tenured;
  size_t tenured_set_aside_bytes;
};

struct State {
  Settings settings;
  Statistics statistics;
  size_t young_bytes;  // Handed out since the last collection, with external memory.
  size_t nursery_bytes;
  size_t next_slice_bytes = SIZE_MAX;    // The young_bytes at which a slice of a major collection is due.
  bool has_sliced;                       // Since the last collection.
  bool slices_await_minor;               // They have run out of work, and can only finish after one.
  Clock::duration slicing_time;          // Since the last major collection finished marking.
  size_t set_aside_bytes;                // Free, but not to be used before the next middle collection.
  std::vector<uint32_t> touched_blocks;  // Those that may hold young cells.
  std::vector<uint32_t> unswept_blocks;
  std::vector<uint32_t> partial_blocks[size_class_count][2];  // Those with long runs, and those with short ones.
  Middle middle;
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
// Runs the slice that is due, likewise.
void continue_major();
bool is_major_under_way();

// A large buffer of values is marked piece by piece, so that markers can share it and a slice can stop inside it.
constexpr size_t piece_bytes = 4096;
constexpr uintptr_t piece_tag = Tracer::tags;
constexpr uintptr_t card_tag = 8;  // With piece_tag: the piece is one card.
inline uintptr_t entry_for_card(const void* words) { return reinterpret_cast<uintptr_t>(words) | card_tag | piece_tag; }
// `old` marks in a bitmap of its own, and only cells that have survived a collection.
enum class Pass : uint8_t { minor, major, old };
// Marks what the tracer's entries reach, and adds it to the totals. What it has no time for stays in the tracer.
void mark_from(Tracer& tracer, Pass pass, Totals& totals, Deadline deadline = no_deadline);
// Like visit_words, but may leave out old cells.
void visit_young_words(const void* words, size_t count, Tracer& tracer);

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

// Calls visit(card, words) for the cards of a large buffer that are in this state.
template <class Visit>
void for_each_card(const Cell* buffer, uint8_t wanted, Visit visit) {
  uint8_t* card = space.cards + space.offset_of(buffer) / card_bytes;
  uint8_t* end = card + size_of(buffer) / card_bytes;
  for (; (card = static_cast<uint8_t*>(std::memchr(card, wanted, end - card))); card++)
    visit(*card, space.start + (card - space.cards) * card_bytes);
}

inline Cell* cell_of_entry(uintptr_t entry) { return reinterpret_cast<Cell*>(entry & ~Tracer::tags); }

}  // namespace shinku::heap
