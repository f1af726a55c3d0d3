// A function's profile, as a record. Native code fills no sites, so the JIT goes on from this when it takes over. It is
// also how one training run adds to another.
#pragma once

#include "jit/compiled_code.h"
#include "jit/native/record.h"

namespace shinku::jit::native {

class Namer;

uint64_t profile_key(const Function* function);
std::vector<uint64_t> write_profile(Function* function, Namer& namer);
// Adds what the archives know to its sites, the first time that it is asked. `running` is for super, and may be null.
void restore_profile(Function* function, const Method* running);
// The same for the failures and the heat of its versions.
void restore_tiers(Tiers* tiers);

}  // namespace shinku::jit::native
