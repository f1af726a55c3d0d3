#pragma once

#include <algorithm>

#include "jit/ir/graph.h"

namespace shinku::jit {

// Whether another phi takes the same Float on this edge. Unboxed, each would get a box of its own, if only at an exit.
inline bool has_twin(const Node* phi, size_t index) {
  return may_be(phi->inputs[index]->type, types::boxed_float) &&
         std::ranges::any_of(phi->block->phis, [&](const Node* other) {
           return other != phi && other->inputs[index] == phi->inputs[index];
         });
}

}  // namespace shinku::jit
