#include "interpreter/instruction_counts.h"

#include <algorithm>

#include "heap/processor.h"
#include "interpreter/observe.h"
#include "runtime/hooks.h"
#include "runtime/parallel/runtime_lock.h"

namespace shinku {

InstructionCounts* instruction_counts;

namespace {

constinit thread_local Opcode previous;
constinit thread_local uint64_t previous_start;

}  // namespace

void count_instruction(Opcode opcode) {
  uint64_t now = processor::read_ticks();
  InstructionCounts* counts = __atomic_load_n(&instruction_counts, __ATOMIC_RELAXED);
  if (counts && previous_start != 0) {
    auto first = static_cast<size_t>(previous);
    __atomic_fetch_add(&counts->pairs[first][static_cast<size_t>(opcode)], 1, __ATOMIC_RELAXED);
    __atomic_fetch_add(&counts->ticks[first], now - previous_start, __ATOMIC_RELAXED);
  }
  previous = opcode;
  previous_start = processor::read_ticks();
}

uint64_t ticks_of_measuring() {
  constexpr int rounds = 100;
  constexpr int readings = 100;
  uint64_t least = UINT64_MAX;
  for (int round = 0; round < rounds; round++) {
    uint64_t start = processor::read_ticks();
    for (int reading = 1; reading < readings; reading++) processor::read_ticks();
    least = std::min(least, (processor::read_ticks() - start) / readings);
  }
  return least;
}

void count_instructions_in(InstructionCounts* counts) {
  RuntimeLock lock;
  __atomic_store_n(&instruction_counts, counts, __ATOMIC_RELAXED);
  update_dispatch_table();
}

}  // namespace shinku
