// The variables of Thread#[].
#pragma once

#include "runtime/values/symbol.h"

namespace shinku {

// Of the fiber that the thread is running, or nil.
Value fiber_local(Value thread, Symbol name);

}  // namespace shinku
