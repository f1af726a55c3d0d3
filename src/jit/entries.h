// The ways into compiled code.
#pragma once

#include "interpreter/hooks.h"
#include "interpreter/tiering.h"
#include "jit/compiled_code.h"

namespace shinku::jit {

// The block that an iterator is compiled for, if any.
Function* specializing_block(const Block* block);
Graph::Callee kind_of_callee(const Cell* callee);

// The function's calls go to the code from now on.
void point_calls_at(Function* function, const CompiledCode* code);
// What compiled code calls an iterator through if it knows the block, which spares a search for the version.
const Entry* iterator_entry_word(Function* iterator, Function* block);
// The code is null once it has been retired.
void point_known_calls_at(Tiers::Version& version, const CompiledCode* code);
// On-stack replacement: the code takes over a frame that the interpreter has brought to a loop's header.
LoopOutcome enter_at_loop(const CompiledCode* code, Frame* frame);

}  // namespace shinku::jit
