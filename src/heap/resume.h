// The way back from run_stopped, for a C library that calls Ruby from inside a blocking call.
#pragma once

namespace shinku::heap {

// Runs work with this thread counted as running, and then stops it again.
void run_resumed(void (*work)(void* data), void* data);

}  // namespace shinku::heap
