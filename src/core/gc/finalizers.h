// What the rest of the core library needs of finalizers.
#pragma once

#include "runtime/value.h"

namespace shinku {

// For dup and clone.
Status copy_finalizers(Cell* original, Cell* copy);
bool has_finalizers(Cell* object);

}  // namespace shinku
