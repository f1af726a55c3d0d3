// Enters a function, and walks its bytecode in order, with a node for each register.
#pragma once

#include "jit/builder/activation.h"

namespace shinku::jit {

// From the current frame's next instruction to its end.
void walk(Builder& b);

}  // namespace shinku::jit
