// The strings, regexps, ranges, arrays and hashes that are built at run time.
#pragma once

#include "compiler/function/function_builder.h"

namespace shinku::compiler {

void compile_string(FunctionBuilder& out, Node node, Reg to);
void compile_interpolation(FunctionBuilder& out, Nodes parts, EncodingId encoding, Reg to);
void compile_dynamic_regexp(FunctionBuilder& out, Node node, Nodes parts, Reg to);
void compile_command(FunctionBuilder& out, Node node, Destination to);
void compile_range(FunctionBuilder& out, Node node, Reg to);
// Pushes the operand of a splat, not yet converted.
void push_splatted(FunctionBuilder& out, Node splat);
void compile_array(FunctionBuilder& out, Nodes elements, Reg to);
// The operand of ** or of `...`.
void push_double_splatted(FunctionBuilder& out, Node node);
void compile_hash(FunctionBuilder& out, Nodes elements, Reg to);

}  // namespace shinku::compiler
