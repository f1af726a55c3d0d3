// File::Stat, for an extension that has called stat itself.
#pragma once

#include <sys/stat.h>

#include "runtime/value.h"

namespace shinku {

// It is uninitialized if there are no facts.
Value new_file_status(const struct stat* known);

}  // namespace shinku
