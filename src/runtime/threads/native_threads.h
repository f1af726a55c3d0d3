// The native threads that run Ruby's. One that has finished waits a while for another, as starting costs far more.
#pragma once

#include <cstddef>

namespace shinku::native_threads {

using Body = void (*)(void* data);

// Returns errno, or zero.
int start(Body body, void* data, size_t stack_bytes);
// In the child of a fork.
void forget_idle();

}  // namespace shinku::native_threads
