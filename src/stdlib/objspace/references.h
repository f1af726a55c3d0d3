// What ObjectSpace.memsize_of asks of the C API.
#pragma once

#include "runtime/value.h"

namespace shinku {

// The bytes that an extension says it keeps for the object. Null until a type that can tell has been used.
inline size_t (*size_of_extension_object)(Value object);

Value memsize_of(Value self, Value object);

}  // namespace shinku
