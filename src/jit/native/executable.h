// The executable that is running. Native code calls its functions by their offsets, and so is for one build alone.
#pragma once

#include <cstdint>
#include <optional>

namespace shinku::jit::native {

// It differs between processors too. Portable code uses nothing that only some processors of a kind have.
uint64_t build_identity();
uintptr_t executable_start();
// None if the address lies elsewhere.
std::optional<uint32_t> offset_in_executable(uintptr_t address);

}  // namespace shinku::jit::native
