// Which cells a program may get hold of. The runtime keeps its own in Arrays and Hashes too.
#pragma once

#include "runtime/value.h"

namespace shinku {

bool is_visible_object(Value object);

}  // namespace shinku
