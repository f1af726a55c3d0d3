// Which code moves up to the second tier. Most of an application runs only now and then, and deep inlining there costs
// memory and compile time for nothing. So a function is first compiled with little inlining and no loop peeling. That
// code counts the calls and loop edges that the second tier would save. The count is one per thread, so that threads
// share no cache line, and each time it runs out is a sample.
#pragma once

#include <cstdint>

namespace shinku::jit {

extern constinit thread_local int32_t tier_up_countdown;

// First-tier code calls this. True if it is to be replaced, so that a loop should leave it.
extern "C" bool shinku_consider_tier_up(const uint64_t* frame_pointer);

}  // namespace shinku::jit
