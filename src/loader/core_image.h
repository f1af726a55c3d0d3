// The Ruby half of the core library, which the build compiles into the executable.
#pragma once

#include "runtime/value.h"

namespace shinku {

// Runs each of its files, except for those in stdlib/ and capi/, which are deferred until they are needed.
Status run_core_image(std::string_view image);

// Whether there is such a file, and running it if there is. The name is a path from src/, without ".rb".
bool has_deferred_file(std::string_view name);
Status run_deferred_file(std::string_view name);

}  // namespace shinku
