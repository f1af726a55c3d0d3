// Names as messages need them.
#pragma once

#include "runtime/value.h"

namespace shinku {

// The text, in the target's encoding if the two could not be joined otherwise and it can be converted.
Result<String*> joinable_text(String* text, String* target);

// For a global's setter, before it runs Ruby: the name that the program used, which may be an alias.
Symbol written_global_name();

}  // namespace shinku
