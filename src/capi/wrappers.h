// Objects that wrap an extension's structure.
#pragma once

#include "runtime/value.h"

namespace shinku::capi {

inline bool is_wrapper(Value value) {
  return value.has_type(CellType::typed_wrapper) || value.has_type(CellType::untyped_wrapper);
}

// Before the first is made.
void register_wrapper_types();
// Frees the structure of each, dead or alive.
void release_all_wrappers();

}  // namespace shinku::capi
