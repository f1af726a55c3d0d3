// What sends SIGPROF to the threads that a profiler samples.
#pragma once

#include <chrono>

namespace shinku {

// On a virtual machine, waking a helper thread and delivering its signal take about 70 microseconds.
constexpr std::chrono::nanoseconds sample_interval = std::chrono::milliseconds(5);

// By the wall's clock, a thread is signalled only while it runs. By its own, also in system calls and in C code that
// has released the lock. False if there is no thread for the clock.
bool start_sample_clock(bool by_wall);
// No thread is signalled afterwards, except by a timer, which `exec` disarms.
void stop_sample_clock();

}  // namespace shinku
