// Reading a file that is to be loaded.
#pragma once

#include "runtime/values/string.h"

namespace shinku {

// Raises LoadError if the file cannot be opened or read. A pipe is read to its end.
Result<String*> read_source(String* path);

}  // namespace shinku
