// Makes memory outside the heap bring collections on. It goes by what is resident, and so sees what any library takes.
// Private to this folder.
#pragma once

#include <cstddef>

namespace shinku::heap {

// Cheap, as it measures only every few milliseconds. Call it where a cell has come to own such memory.
void watch_outside_memory();
// Whether it has grown enough for a major collection, or so many times that.
bool has_outside_outgrown(size_t times = 1);
void note_major_collection();

}  // namespace shinku::heap
