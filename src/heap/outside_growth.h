// Makes memory outside the heap bring collections on. It goes by what is resident, and so sees what any library takes.
// Private to this folder.
#pragma once

namespace shinku::heap {

// Cheap, as it measures only every few milliseconds. Call it where a cell has come to own such memory.
void watch_outside_memory();
// Whether it has grown enough for a major collection.
bool has_outside_outgrown();
void note_major_collection();

}  // namespace shinku::heap
