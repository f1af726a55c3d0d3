// The Ruby half of the core library, which the build compiles into the executable.
#pragma once

#include "runtime/value.h"

namespace shinku {

// Runs each of its files, except for those in core/library/.
Status run_core_image(std::string_view image);

// Whether there is a core/library/NAME.rb, and running it if there is.
bool has_library_file(std::string_view name);
Status run_library_file(std::string_view name);

}  // namespace shinku
