// The lock that lets one thread run Ruby at a time. Threads get it in order of arrival. The first in line asks the
// holder to pass it on once a time slice is over, so no timer is needed.
#pragma once

namespace shinku::global_lock {

// While this holds, no object need be marked as shared, and so no container pays for its own lock.
constexpr bool is_always_used = true;

void acquire();
void release();
bool is_contended();
// In the child of a fork, whose only thread holds it.
void reset();

}  // namespace shinku::global_lock
