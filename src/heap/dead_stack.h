// The stack below its pointer. A later frame may never write some of its words, and what they still point to would live
// for as long as that frame recurs.
#pragma once

#include <cstddef>

namespace shinku::heap {

constexpr size_t dead_stack_bytes = 2048;
void clear_dead_stack();

// Set when this thread collects. Code that walks objects takes it as its cue to clear.
extern constinit thread_local bool has_collected;

}  // namespace shinku::heap
