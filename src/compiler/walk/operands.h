// Chooses the register that an expression's value goes in.
//
// A temporary that is given as a destination is dead until the result arrives, so it may serve as scratch. A local is
// given as a destination only to an expression that writes it last, so that nothing can observe a partial result.
#pragma once

#include "compiler/function/function_builder.h"

namespace shinku::compiler {

Reg push(FunctionBuilder& out, Node node);
// A register that holds the node's value, and still will once `later` has run.
Reg operand(FunctionBuilder& out, Node node, Node later = nullptr, Destination hint = Destination::discarded);
// What stands before `::`, which is Object if nothing does.
Reg constant_scope(FunctionBuilder& out, Node parent, Node later, Destination hint);
void compile_to_local(FunctionBuilder& out, Node node, Reg local);

}  // namespace shinku::compiler
