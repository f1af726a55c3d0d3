// Jumps, branches and `case` over literals.
#pragma once

#include "jit/builder/activation.h"

namespace shinku::jit {

void jump_to(Builder& b, uint32_t pc);
// With may_exit, nothing has happened yet that the interpreter could not do again.
void branch(Builder& b, const Condition& condition, Target target, Profile seen, bool may_exit = true);

}  // namespace shinku::jit
