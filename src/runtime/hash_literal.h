// Making a whole Hash at once.
#pragma once

#include "runtime/value.h"

namespace shinku {

// Keys and values alternate. Null unless the keys are few, distinct and immediate.
Hash* try_small_hash_of(Values pairs);

}  // namespace shinku
