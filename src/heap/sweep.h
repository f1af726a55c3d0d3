// What follows the marking of a major collection, and can be spread over slices too: freeing blocks or listing them for
// allocation, and giving pages back to the system. Until a block's turn comes, nothing is allocated in it.
// Private to this folder. Call all of it with the world stopped.
#pragma once

#include "heap/deadline.h"

namespace shinku::heap {

void start_sweeping();
bool is_sweeping();
void continue_sweeping(Deadline deadline);

}  // namespace shinku::heap
