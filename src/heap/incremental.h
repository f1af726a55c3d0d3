// A major collection of a large heap, in slices that each follow a minor collection. Private to this folder.
//
// After a minor collection every live cell is old, and no old cell is freed before the last slice. The slices mark in
// a bitmap of their own. What the program stores between them reaches them through the barrier's log, and each starts
// from the roots again, so a slice that runs out of work has marked everything that lives.
#pragma once

#include <optional>

#include "heap/state.h"

namespace shinku::heap {

bool is_marking_in_slices();
void start_slices();
void abandon_slices();
// The tracer holds what the barrier has logged, and is left as it is.
void note_for_slices(Tracer& logged);
// If this slice was the last, the heap has its marks, and these are their totals.
std::optional<Totals> run_slice(size_t most_cells);

}  // namespace shinku::heap
