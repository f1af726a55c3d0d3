// The warning for a block that is passed to a method which cannot use it.
#pragma once

#include "interpreter/calls.h"

namespace shinku {

// For each `def`. Unless the warning is strict, one method that uses its block excuses all others of its name.
void note_block_use(const Function* body);
// For a call with a block, once it has found its method. It warns once for each body.
Status warn_of_unused_block(const CallPoint& point, const Method* method, const Block* block);

}  // namespace shinku
