// From bytecode and its profile to a graph. This is the only part of compiling that reads the heap.
#pragma once

#include "jit/compiled_code.h"

namespace shinku::jit {

struct BuildRequest {
  CompiledCode* code;  // It says what to compile, and gets the references and the dependencies.
  Function* block;     // That of every call, if the function is an iterator.
  bool includes_unreached;
  // Otherwise it inlines little and peels no loop, and the code counts what that costs. See tier_up.h.
  bool is_second_tier;
};
void build_graph(Graph& graph, const BuildRequest& request);

// False for a scope with thousands of variables.
bool can_compile(const Function* function);

}  // namespace shinku::jit
