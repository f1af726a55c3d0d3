// Each pass takes an analyzed graph and leaves one. test/jit/ has examples of what they do.
#pragma once

#include <span>
#include <string>

namespace shinku::jit {

class Graph;

// Folds constants, numbers values, and removes the guards and branches that earlier ones have decided.
void simplify(Graph& graph);
// Removes phis that have only one value.
void remove_trivial_phis(Graph& graph);
// Carries floats across joins and loop edges as doubles.
void unbox_phis(Graph& graph);
// The same for those that may be nil, if only exits read them.
void unbox_idle_phis(Graph& graph);
// Sends an edge that decides the branch behind a join straight to that branch's target.
void thread_jumps(Graph& graph);
// Keeps the contents of fields, and the shapes of objects, in registers between calls.
void eliminate_loads(Graph& graph);
// Moves the guards and loads that are the same in every iteration ahead of their loop.
void hoist_invariants(Graph& graph);
// Escape analysis: an object that only its own loads, stores and exits see is not made.
void remove_allocations(Graph& graph);
// Removes stores that nothing can see before the next, and the barriers of stores into new objects.
void eliminate_stores(Graph& graph);
// Boxes a float where it is needed, and not at all for an exit.
void sink_boxes(Graph& graph);
// Removes the checks of bounds and of overflow that the Integers' ranges make needless.
void remove_range_checks(Graph& graph);
void remove_dead_code(Graph& graph);
// Makes one node of a guard for a Float and the unboxing after it.
void fuse_float_guards(Graph& graph);

struct Pass {
  const char* name;
  void (*run)(Graph&);
};
std::span<const Pass> all_passes();

// With `verifies`, it checks the graph after each pass, and aborts if one has broken it. A log gets the graph
// after each pass that has changed it.
void optimize(Graph& graph, bool verifies, std::string* log = nullptr);

}  // namespace shinku::jit
