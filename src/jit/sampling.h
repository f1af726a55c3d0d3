// Telling from an address in compiled code which Ruby was running, for a profiler that asks only at its end.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "runtime/forward.h"

namespace shinku::jit {

struct CompiledCode;

// Drops all compiled code. Until stop_sampling, new code records its origins and is never freed.
void start_sampling();
void stop_sampling();
bool is_sampling();
void keep_for_sampling(const CompiledCode* code);

// What tells whose frame this is, if it is one of compiled code.
uintptr_t owner_of_frame(const void* frame_pointer);
// The functions and their pcs, from the outermost inwards. None if an owner is given and the address is not in it.
std::vector<std::pair<Function*, uint32_t>> frames_at(uintptr_t address, uintptr_t owner);

}  // namespace shinku::jit
