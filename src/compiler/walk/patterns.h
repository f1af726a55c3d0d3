// The expressions that match a pattern: `case` with `in`, `=>` and `in`.
#pragma once

#include "compiler/function/function_builder.h"

namespace shinku::compiler {

void compile_case_match(FunctionBuilder& out, Node node, Destination to);
void compile_required_match(FunctionBuilder& out, Node node, Destination to);
void branch_on_match(FunctionBuilder& out, Node node, Label if_false);

}  // namespace shinku::compiler
