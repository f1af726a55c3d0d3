// Assignment in all its forms.
#pragma once

#include "compiler/function/function_builder.h"

namespace shinku::compiler {

void compile_assignment(FunctionBuilder& out, Node node, Node value, Destination to);
void compile_operator_assignment(FunctionBuilder& out, Node node, Node value, pm_constant_id_t operator_name,
                                 Destination to);
// `||=` keeps a truthy value, and `&&=` a falsy one.
void compile_logical_assignment(FunctionBuilder& out, Node node, Node value, bool keeps_truthy, Destination to);
void compile_multiple_assignment(FunctionBuilder& out, Node node, Destination to);
// /(?<name>.)/ =~ text
void compile_match_assignment(FunctionBuilder& out, Node node, Destination to);
void compile_shareable_constant(FunctionBuilder& out, Node node, Destination to);
// For a value that must be shareable already. `name` is the literal of the constant's name.
void compile_demanded(FunctionBuilder& out, Node node, uint32_t name, Destination to);

}  // namespace shinku::compiler
