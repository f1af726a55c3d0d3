// A function for each instruction, which adds its nodes. Operators share theirs: see operators.h.
#pragma once

#include "jit/builder/activation.h"

namespace shinku::jit {

#define INSTRUCTION(name, flow, ...) void build_##name(Builder& b, __VA_ARGS__);
#define OPERATOR_INSTRUCTION(...)
#include "bytecode/instructions.def"

}  // namespace shinku::jit
