// What the rest of the API needs of the collector.
#pragma once

#include <span>

#include "capi/api.h"
#include "heap/tracer.h"

namespace shinku::capi {

// C stores into the cell without a barrier, so each collection traces it again: always, or only the next few.
enum class Rescan : uint8_t { always, while_new };
void rescan(Cell* cell, Rescan duration);

// Runs an extension's mark function, whose calls of rb_gc_mark go to this tracer.
void mark_with(Tracer& tracer, void (*mark)(void*), void* data);
// Runs its free function from inside the collector, or else soon after.
void free_with(void (*release)(void*), void* data, bool is_immediate);

// The variables that precompiled code has registered, and the Strings, Arrays and wrappers that it has pinned.
std::span<const VALUE* const> registered_globals();

// Tells the collector what extensions have allocated. They may do that on any thread, so it is not told at once.
void report_allocations();

}  // namespace shinku::capi
