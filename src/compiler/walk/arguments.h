// Puts the arguments and the block of a call into the registers that follow its scratch register.
#pragma once

#include "compiler/function/function_builder.h"

namespace shinku::compiler {

bool is_plain_argument(Node node);
void push_arguments(FunctionBuilder& out, CallSetup& call, Nodes arguments, Node block);
// block is an argument with &, any node that opens a block's scope, or none.
void push_block(FunctionBuilder& out, CallSetup& call, Node block);
// The arguments of a bare `super`: the present values of the method's parameters.
void push_method_parameters(FunctionBuilder& out, CallSetup& call);

}  // namespace shinku::compiler
