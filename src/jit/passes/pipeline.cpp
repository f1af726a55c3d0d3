// The order of the passes.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "jit/ir/graph.h"
#include "jit/passes/passes.h"

namespace shinku::jit {

namespace {

#define PASS(name) \
  { #name, name }
constexpr Pass passes[] = {PASS(simplify),          PASS(remove_trivial_phis), PASS(unbox_phis),
                           PASS(thread_jumps),      PASS(eliminate_loads),     PASS(remove_allocations),
                           PASS(eliminate_stores),  PASS(sink_boxes),          PASS(remove_dead_code),
                           PASS(fuse_float_guards), PASS(unbox_idle_phis),     PASS(remove_range_checks),
                           PASS(hoist_invariants)};
#undef PASS

// Removing one object often frees another that it held, but rarely more than this many deep.
constexpr int most_rounds = 4;

size_t count_allocations(const Graph& graph) {
  size_t count = 0;
  for (const BasicBlock* block : graph.blocks) count += std::ranges::count_if(block->nodes, &Node::is_allocation);
  return count;
}

void verify_after(const Graph& graph, const char* step) {
  std::string problem = verify_graph(graph);
  if (problem.empty()) return;
  std::fprintf(stderr, "%sshinku: bad IR after %s: %s\n", print_graph(graph).c_str(), step, problem.c_str());
  std::abort();
}

}  // namespace

std::span<const Pass> all_passes() { return passes; }

void optimize(Graph& graph, bool verifies, std::string* log) {
  std::string logged;
  auto finish_step = [&](const char* name) {
    if (verifies) verify_after(graph, name);
    if (!log || std::exchange(logged, print_graph(graph)) == print_graph(graph)) return;
    *log += std::string("-- after ") + name + "\n" + logged;
  };
  auto run = [&](std::initializer_list<void (*)(Graph&)> steps) {
    for (auto* step : steps) {
      step(graph);
      if (verifies || log) finish_step(std::ranges::find(passes, step, &Pass::run)->name);
    }
  };
  graph.analyze();
  finish_step("building");
  run({remove_trivial_phis, simplify, remove_dead_code, thread_jumps, remove_allocations});
  for (int round = 0; round < most_rounds; round++) {
    run({eliminate_loads, remove_trivial_phis, simplify, remove_trivial_phis, remove_dead_code});
    size_t before = count_allocations(graph);
    run({remove_allocations});
    if (count_allocations(graph) == before) break;
  }
  run({remove_trivial_phis, hoist_invariants, simplify, remove_dead_code, thread_jumps, unbox_phis, simplify,
       remove_range_checks, unbox_idle_phis, sink_boxes, eliminate_stores, remove_dead_code, fuse_float_guards});
}

}  // namespace shinku::jit
