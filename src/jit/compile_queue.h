// The thread that turns graphs into machine code. It never reads the heap: the builder has put all that it needs into
// the graph, on the thread that asked.
#pragma once

#include <atomic>
#include <memory>

#include "jit/back_end.h"

namespace shinku::jit {

struct Job {
  std::unique_ptr<Graph> graph = std::make_unique<Graph>();
  const CompiledCode* owner = nullptr;  // Only its address is used.
  bool is_dumped = false;

  // These are for the asker once it is done.
  MachineCode code;
  std::string optimized_ir;
  double seconds = 0;
  std::atomic<bool> is_done = false;

  void run();
};

void run_in_background(std::shared_ptr<Job> job);
// Graphs are large, so few may wait. What is turned away asks again, and the hottest code soonest.
bool is_backlogged();

}  // namespace shinku::jit
