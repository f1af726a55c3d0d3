// What the machine, the container and the resource limits leave to this process.
#pragma once

#include <cstddef>

namespace shinku::heap {

// How much may be resident.
size_t memory_limit();
// How much may be mapped, used or not. SIZE_MAX if there is no limit.
size_t address_space_limit();

// The runtime defines this: the calling thread is to raise NoMemoryError soon.
void report_exhaustion();
// And this: the same, unless a collection gives back enough of the memory outside the heap.
void report_shortage();

}  // namespace shinku::heap
