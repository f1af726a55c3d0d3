// Telling from an address in compiled code which Ruby was running, for a profiler that asks only at its end.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "runtime/forward.h"

namespace shinku::jit {

struct CompiledCode;

// The first call drops all compiled code, and new code records its origins from then on. Until stop_sampling, no code
// is freed.
void start_sampling();
void stop_sampling();
bool has_sampled();
void keep_for_sampling(const CompiledCode* code);
void forget_for_sampling(const CompiledCode* code);

// What tells whose frame this is, if it is one of compiled code.
uintptr_t owner_of_frame(const void* frame_pointer);
// The functions and their pcs, from the outermost inwards. None if an owner is given and the address is not in it.
std::vector<std::pair<Function*, uint32_t>> frames_at(uintptr_t address, uintptr_t owner);

}  // namespace shinku::jit
