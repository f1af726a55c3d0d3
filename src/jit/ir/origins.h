// Which Ruby each part of some machine code stands for. It is recorded only for profilers and listings.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/forward.h"

namespace shinku::jit {

// An instruction, inside the calls that were inlined on the way to it.
struct Origin {
  Function* function;
  uint32_t pc;
  uint32_t caller;
};
// Indexes of origins start at one.
constexpr uint32_t no_origin = 0;

struct OriginTable {
  // It reaches to the next one.
  struct Stretch {
    uint32_t offset;
    uint32_t origin;
  };
  std::vector<Origin> origins;
  std::vector<Stretch> stretches;

  [[nodiscard]] const Origin* find(uint32_t index) const { return index == no_origin ? nullptr : &origins[index - 1]; }
};

}  // namespace shinku::jit
