// Making or remaking a whole Hash at once.
#pragma once

#include "runtime/value.h"

namespace shinku {

// Keys and values alternate. Null unless the keys are few, distinct and immediate.
Hash* try_small_hash_of(Values pairs);

// As Hash#compare_by_identity, in one step that loses nothing that other threads store.
void switch_to_identity(Hash* hash);

}  // namespace shinku
