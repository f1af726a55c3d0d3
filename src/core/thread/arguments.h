// Arguments that threads, fibers and the things that they wait for have in common.
#pragma once

#include "runtime/threads/thread.h"

namespace shinku {

// A duration as `sleep` takes it, in seconds.
Result<double> coerce_to_interval(Value value);
// After such a duration, or never for nil.
Result<Deadline> deadline_for_interval(Value value);
// After a Numeric of seconds that may be negative, or never for nil.
Result<Deadline> deadline_for_timeout(Value value);

// What the arguments of `raise` stand for, with its cause settled here and not where it will be raised.
Value exception_to_deliver(CallArguments arguments);

}  // namespace shinku
