// Conditions as jumps, and what is built from them: if, &&, ||, flip-flops and case with when.
#pragma once

#include "compiler/function/function_builder.h"

namespace shinku::compiler {

// Jumps if the truth of the node equals sense, and otherwise goes on.
void branch(FunctionBuilder& out, Node node, bool sense, Label target);
void branch_on_block(FunctionBuilder& out, bool sense, Label target);
// For a node that branch compiles without asking for its value.
void compile_boolean(FunctionBuilder& out, Node node, Destination to);
void compile_logical(FunctionBuilder& out, Node left, Node right, bool decisive, Destination to);
void compile_conditional(FunctionBuilder& out, Node node, Node predicate, bool sense, Node consequent, Node alternative,
                         Destination to);
void compile_case(FunctionBuilder& out, Node node, Destination to);

}  // namespace shinku::compiler
