// Starting the runtime, and the switches that the command line sets.
#pragma once

#include <span>

#include "runtime/value.h"

namespace shinku {

// Makes the builtin classes and runs every BUILTINS block. The heap must be ready, and the thread attached.
void boot_runtime();

// True until the core library has been loaded. Its definitions call no hooks and give no warnings.
extern bool is_booting;
// Unlike that, it does not change back while a built-in library loads.
extern bool has_booted;

// With the program's own name first.
extern std::span<char*> process_arguments;

}  // namespace shinku
