// Native threads that work for the runtime and run no Ruby.
#pragma once

namespace shinku {

// False if the system has no thread to spare. It gets no signals, and does not survive a fork.
bool start_helper_thread(const char* name, void (*run)(void* data), void* data);

}  // namespace shinku
