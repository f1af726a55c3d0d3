// Whole functions, with their parameters.
#pragma once

#include "compiler/function/function_builder.h"

namespace shinku::compiler {

// Returns the index of the function that this node opens, compiling it at the first request.
uint32_t compile_function(Compilation& unit, Node node, uint32_t parent_index);

}  // namespace shinku::compiler
