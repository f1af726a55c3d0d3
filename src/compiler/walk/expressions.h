// The walk over Prism's tree starts here: `compile` sends each kind of node to the file for its topic.
#pragma once

#include "compiler/function/function_builder.h"

namespace shinku::compiler {

// False if the node cannot be compiled.
bool begin_node(FunctionBuilder& out, Node node, bool is_void = false);
// A missing node is nil.
void compile(FunctionBuilder& out, Node node, Destination to);

}  // namespace shinku::compiler
