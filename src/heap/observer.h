// Watching the heap, for profilers. Allocation is slow while there is an observer.
#pragma once

namespace shinku::heap {

// It gets the cell before that has a header, and must not allocate in the heap or poll. Null removes it.
void set_allocation_observer(void (*observer)(const void* cell));
enum class CollectionPhase : unsigned char { started, marked, ended };
// It runs on the thread that collects, with the world stopped.
extern void (*collection_observer)(CollectionPhase phase);
// Whether this thread is. A signal handler may ask.
bool is_collecting();
// Whether this collection only serves for_each_cell, although the program has disabled them.
bool is_collection_unwanted();

}  // namespace shinku::heap
