// From bytecode and its profile to a graph. This is the only part of compiling that reads the heap.
#pragma once

#include "jit/compiled_code.h"

namespace shinku::jit {

namespace native {
class Recorder;
}

struct BuildRequest {
  CompiledCode* code;  // It has the tier, and gets the references and the dependencies.
  const Occasion& occasion;
  bool includes_unreached;
  bool claims_objects;
  native::Recorder* recorder = nullptr;  // For portable code, which is to run in other processes.
};

void build_graph(Graph& graph, const BuildRequest& request);

// False for a scope with thousands of variables.
bool can_compile(const Function* function);

}  // namespace shinku::jit
