// System calls that can take long, though no descriptor says when they would be ready.
#pragma once

#include <functional>

#include "runtime/value.h"

namespace shinku {

// Makes the call as run_blocking does, or lets the scheduler's blocking_operation_wait make it on another thread. It
// may then outlive its caller, so it must own what it uses; `undo` gets a result that nobody wants any more.
// Returns the result, or minus errno.
Value offload(std::function<long()> work, void (*undo)(long) = nullptr);

}  // namespace shinku
