// def, class, module, alias, undef and END.
#pragma once

#include "compiler/function/function_builder.h"

namespace shinku::compiler {

void compile_method_definition(FunctionBuilder& out, Node node, Destination to);
void compile_module_definition(FunctionBuilder& out, Node node, Node path, Node superclass, Destination to);
void compile_singleton_class(FunctionBuilder& out, Node node, Destination to);
void compile_alias(FunctionBuilder& out, Node node, Destination to);
void compile_undef(FunctionBuilder& out, Node node, Destination to);
void compile_end_block(FunctionBuilder& out, Node node, Destination to);

}  // namespace shinku::compiler
