// How a system call's outcome reaches Ruby code.
#pragma once

#include <cerrno>

#include "runtime/values/integer.h"

namespace shinku {

inline Value result_or_errno(long result) { return new_integer(result == -1 ? -errno : result); }

}  // namespace shinku
