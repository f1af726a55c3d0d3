// All that the heap leaves to a higher folder to define. The linker joins the two, so a call costs no more than any
// other. `script/lint` refuses a call upwards that is not listed here, under the folder that defines it.
#pragma once

#include "heap/cell.h"

namespace shinku {

class Tracer;
struct ThreadState;
enum class Access : uint8_t;

// Defined in runtime/:

void trace_cell(Cell* cell, size_t cell_bytes, Tracer& tracer);
void finalize_cell(Cell* cell);

// The slow paths of claim and claim_first.
[[gnu::cold]] void claim_midway(const Cell* cell, Access access);
[[gnu::cold]] void claim_at_start(const Cell* cell, Access access);

namespace heap {

// Whether visiting each of the cell's words is the same as tracing it.
bool holds_only_words(const Cell* cell);
// Whether nothing ever points between its words.
bool has_only_whole_words(const Cell* cell);

// The thread is to call pause_if_asked soon.
void request_pause(ThreadState* thread);

// The calling thread is to raise NoMemoryError soon.
void report_exhaustion();
// The same, unless a collection gives back enough of the memory outside the heap.
void report_shortage();

}  // namespace heap
}  // namespace shinku
