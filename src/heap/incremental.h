// Marking for a major collection in slices, between which the program runs. Private to this folder.
//
// The slices mark only old cells, in a bitmap of their own, and no old cell is freed meanwhile. Each minor collection
// passes on its roots and what the barrier has logged. Right after one, every live cell is old, so a slice that runs
// out of work then has marked everything that lives.
#pragma once

#include <optional>

#include "heap/state.h"

namespace shinku::heap {

bool is_marking_in_slices();
void start_slices();
void abandon_slices();
// The tracer holds what the barrier has logged.
void note_for_slices(const Tracer& logged);
// Whether the buffer's dirty cards are to be left as remembered_card.
bool note_cards_for_slices(Cell* buffer);
// Returns whether it has run out of work.
bool run_slice(Deadline deadline);
// Call it at the end of each minor collection's marking. If that finishes the slices, the heap has their marks, and
// these are the totals.
std::optional<Totals> try_finishing_slices();

}  // namespace shinku::heap
