// When to link native code. The first try is at a function's first call. What the code names may not exist by then,
// so a few more follow soon. After those the JIT takes over, or if it is off, the tries grow ever rarer.
#pragma once

#include "jit/compiled_code.h"

namespace shinku::jit::native {

// Whether its first call is worth a sample.
bool may_have_code(const Function* function);
// For a version that has no code. It may shorten the function's budget.
void try_linking(Tiers::Version& version, const Occasion& occasion);

}  // namespace shinku::jit::native
