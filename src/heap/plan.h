// How large each generation may grow, and how long a pause may take. Private to this folder.
#pragma once

#include "heap/state.h"

namespace shinku::heap {

constexpr size_t small_old_bytes = size_t{8} << 20;

// What a collection has found.
struct Outcome {
  size_t old_bytes_before;
  size_t promoted_bytes;
  // In processor time, and without the roots, which take as long whatever the size of the nursery.
  Clock::duration marking_time;
  Clock::duration log_time;  // The part of that which went on the barrier's log.
  Clock::time_point started;
  Clock::time_point marked;
};

// Of this thread.
std::chrono::nanoseconds processor_time();

void make_first_plan();
void plan_after_minor(const Outcome& outcome);
enum class Fate : uint8_t { stay, tenure };
// Returns what is to become of the survivors.
Fate plan_after_middle(size_t bytes_before, Clock::duration cost);
// Call it before sweeping starts.
void plan_after_major(const Outcome& outcome);

bool is_middle_due();
// Ask once each time that it is due. While little of it dies, it is mostly tenured without being marked.
bool should_skip_middle();
// Whether little of the middle generation has died lately, as while a program boots.
bool do_survivors_last();
// Whether the major collection that starts now is to go in slices.
bool choose_slices();
// The program has outrun the slices.
bool is_major_overdue();
Deadline deadline_for_middle(const Outcome& outcome);
// How much the program may allocate.
size_t bytes_between_slices();
Deadline deadline_for_slice();
// Call it once for each try at finishing the slices.
Deadline plan_finishing();
// Of the free blocks' pages, after a major collection.
size_t free_bytes_to_keep();

}  // namespace shinku::heap
