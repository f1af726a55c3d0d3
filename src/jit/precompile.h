// Compiling a method at a program's request. tiering.cpp defines this.
#pragma once

#include "runtime/forward.h"

namespace shinku::jit {

// Whether its calls now go to compiled code. is_block: it is the body that define_method was given.
bool compile_now(Function* function, bool is_block);

}  // namespace shinku::jit
