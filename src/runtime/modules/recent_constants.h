// What constants and class variables have lately been found to be, for code that looks them up in many scopes.
#pragma once

#include "runtime/calls/sites.h"

namespace shinku {

// Null unless it is known and still valid. The key is a Cref or a Module.
ConstantCache* recent_constant(Value key, Symbol name);
ConstantCache* keep_constant(Watchpoint* watchpoint, Value key, Symbol name, Value value);
// One that only its site knows.
ConstantCache* new_constant_cache(Watchpoint* watchpoint, Value key, Value value);

}  // namespace shinku
