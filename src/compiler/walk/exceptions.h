// rescue and ensure.
#pragma once

#include "compiler/function/function_builder.h"

namespace shinku::compiler {

// CRuby has the clause as a function of its own for unwinding.
void compile_cleanup(FunctionBuilder& out, const Region& region, bool is_unwinding);
void finish_ensure(FunctionBuilder& out, Destination to, Reg result, Label done);
void compile_begin(FunctionBuilder& out, Node node, Destination to);
// A begin with rescue clauses but without its ensure, or the rescue modifier.
void compile_rescue(FunctionBuilder& out, Node node, Destination to);

}  // namespace shinku::compiler
