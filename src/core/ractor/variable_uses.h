// What the bytecode of a function, and of the blocks inside it, does with variables.
#pragma once

#include <vector>

#include "runtime/calls/function.h"

namespace shinku {

struct EnvAccess {
  uint32_t depth;
  uint32_t slot;
  bool writes;
};

struct VariableUses {
  std::vector<EnvAccess> outer;      // Their depth counts from the Env around the function.
  std::vector<uint32_t> own_stores;  // The slot of each store into its own Env.
  bool loads_block = false;
  bool calls_super = false;
  bool yields = false;
};

// Found once for each function, as OpenStruct makes two shareable Procs for each member of each object. It lasts as
// long as the function.
const VariableUses& variable_uses_of(Function* function);

}  // namespace shinku
