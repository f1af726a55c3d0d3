// Shared libraries in a packed program.
#pragma once

#include <string>

namespace shinku::capi {

// A name under which the system can read the file, whether it is packed or not.
std::string readable_path(const char* path);
// As dlopen. In a packed program it also opens packed libraries, and lets what it has loaded see the packed files.
void* open_library(const char* path, int flags);

}  // namespace shinku::capi
