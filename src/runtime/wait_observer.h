// Seeing every sleep and blocking call, for profilers.
#pragma once

#include <atomic>
#include <cstdint>

namespace shinku {

// It runs on the thread that has waited. The start is on the monotonic clock, or zero if there was no observer then.
extern std::atomic<void (*)(int64_t start)> wait_observer;

}  // namespace shinku
