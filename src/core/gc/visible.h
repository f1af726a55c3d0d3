// Which cells a program may get hold of. The runtime keeps its own in Arrays and Hashes too.
#pragma once

#include "runtime/value.h"

namespace shinku {

bool is_visible_object(Value object);
// For what a walk of the heap has found, and nothing holds until the Array does.
Array* array_of_unrooted(Values values);

}  // namespace shinku
