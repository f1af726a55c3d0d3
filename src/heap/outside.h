// Memory outside the heap, which malloc refuses only under a limit on the address space.
#pragma once

#include <cstddef>

namespace shinku::heap {

// Sets some aside, as far as it can, and says whether that was all. When `new` fails, a piece of it is given back.
bool keep_spare_memory();

// As realloc, but it cannot fail: like `new`, it draws on that spare.
void* reallocate(void* memory, size_t bytes);

// Whether malloc would give this much now.
bool can_malloc(size_t bytes);

// For a table that has just doubled. No spare would cover the next step, so it is the one before that raises.
void expect_doubling(size_t table_bytes);

}  // namespace shinku::heap
