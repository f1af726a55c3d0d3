// `defined?`. What it answers depends on the syntax alone; whether it answers may take tests at run time.
#pragma once

#include "compiler/function/function_builder.h"
#include "compiler/walk/places.h"

namespace shinku::compiler {

void compile_defined(FunctionBuilder& out, Node node, Destination to);
void branch_on_defined(FunctionBuilder& out, Node expression, Label undefined);
void check_place_defined(FunctionBuilder& out, const Place& place, Label undefined);

}  // namespace shinku::compiler
