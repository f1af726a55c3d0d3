// Memory outside the heap: how much there is, and what happens when the system refuses more.
#pragma once

#include <cstddef>

namespace shinku::heap {

// What was resident when it was last measured.
size_t outside_bytes();

// Gives the system back the pages of malloc's holes. False if it has done so too recently to be worth the time.
bool try_returning_malloc_pages();

// Sets some aside, as far as it can, and says whether that was all.
bool keep_spare_memory();
// Gives a piece of it back. False if there is none left.
bool try_releasing_spare_memory();
// As happens when `new` fails: the process ends if there is none.
void release_spare_memory();

// As realloc, but it cannot fail: like `new`, it draws on that spare.
void* reallocate(void* memory, size_t bytes);

// Whether malloc would give this much now, and the process may use it.
bool can_malloc(size_t bytes);

// For a table that has just doubled. It sets the next step aside, or else has NoMemoryError raised.
void expect_doubling(size_t table_bytes);

}  // namespace shinku::heap
