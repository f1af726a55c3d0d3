// Loops and jumps.
//
// Each loop has one back edge, at its end: next, redo and retry jump forwards to it. A jump that leaves a protected
// region runs the region's clean-up in line, in a gap of the ranges that its handler covers.
#pragma once

#include "compiler/function/function_builder.h"

namespace shinku::compiler {

void close_loop(FunctionBuilder& out, Label restart, Label header);
void compile_loop(FunctionBuilder& out, Node node, Node predicate, bool sense, Node body, Destination to);
// Where these statements go, if they are only a break or next that needs no other code.
std::optional<Label> plain_jump_target(FunctionBuilder& out, Node statements);
void compile_break(FunctionBuilder& out, Node node);
void compile_next(FunctionBuilder& out, Node node);
// redo and retry.
void compile_restart(FunctionBuilder& out, Node node, Region::Kind kind);
void compile_return(FunctionBuilder& out, Node node);
void emit_return(FunctionBuilder& out, Reg value);

}  // namespace shinku::compiler
