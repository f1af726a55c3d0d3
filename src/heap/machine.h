// What the machine, the container and the resource limits leave to this process.
#pragma once

#include <cstddef>

namespace shinku::heap {

// How much may be resident.
size_t memory_limit();
// How much may be resident before the system starts to slow the process down.
size_t memory_target();
// How much is resident, without files. Zero if the system does not say.
size_t resident_bytes();
// How much may be mapped, used or not. SIZE_MAX if there is no limit.
size_t address_space_limit();

// Whether the system may refuse memory that it is asked for, rather than hope that it stays unused.
bool may_refuse_memory();

}  // namespace shinku::heap
