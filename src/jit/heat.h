// Which code is worth compiling thoroughly. Most of an application is lukewarm, and deep inlining there only costs
// memory and compile time. So a function first gets light code, which counts the calls and loop edges that thorough
// code would save. The count is one per thread, so that threads share no cache line, and each time it runs out is a
// sample.
#pragma once

#include <cstdint>

namespace shinku::jit {

extern constinit thread_local int32_t heat_countdown;

// Light code calls this. True if it is to be replaced, so that a loop should leave it.
extern "C" bool shinku_sample_heat(const uint64_t* frame_pointer);

}  // namespace shinku::jit
