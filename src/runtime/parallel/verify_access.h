// The verifying build checks each load and store, in C++ and in compiled code, against the state of the object.
#pragma once

#include "heap/access.h"

namespace shinku {

#ifdef SHINKU_VERIFIES_ACCESS
constexpr bool verifies_access = true;
#else
constexpr bool verifies_access = false;
#endif

// Aborts if the address is in an object to which the thread has no such access.
void verify_access(const void* address, Access access);

}  // namespace shinku
