// The middle generation: the cells that have become old lately. Many were only in use when a minor collection came, so
// they are marked again a few times before they are tenured, after which only a major collection frees them.
// Private to this folder. Call all of it with the world stopped.
//
// A bitmap keeps the marks of the tenured cells. Marking goes on from those, starting at the roots and at the tenured
// cells that the barrier has logged meanwhile.
#pragma once

#include "heap/state.h"

namespace shinku::heap {

// These do nothing for a cell that is not tenured, or during a major collection.
void remember_cell(Cell* cell);
// Whether the buffer's dirty cards are to be left as remembered_card.
bool remember_cards(Cell* buffer);
// Before a major collection marks.
void forget_remembered();

void add_middle_block(uint32_t block);
// Classifies the block, and adds it if cells are left in it.
void sweep_after_minor(uint32_t block);
// With the room that they make useless.
size_t middle_bytes();

// Call it right after a minor collection's marking. If there is time, the dead lose their marks and it
// returns true. Otherwise the caller must tenure.
bool try_marking_middle(Deadline deadline);
// Frees the middle generation's blocks, or lists them for allocation.
void sweep_middle();
// All marked cells become tenured.
void tenure();

}  // namespace shinku::heap
