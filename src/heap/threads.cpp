// The threads that use the heap, and their stacks. All but the collecting one are inside run_stopped.
#include "heap/state.h"

namespace shinku::heap {

static constinit thread_local Mutator this_mutator{};

void attach_thread(const void* stack_base) {
  this_mutator = {free_runs, waiting_runs, stack_base, nullptr};
  std::lock_guard guard(state.mutators_lock);
  state.mutators.push_back(&this_mutator);
}

void detach_thread() {
  std::lock_guard guard(state.mutators_lock);
  retire_runs(this_mutator);
  std::erase(state.mutators, &this_mutator);
}

void set_stack_base(const void* stack_base) { this_mutator.stack_base = stack_base; }

[[gnu::noinline]] static void run_below_registers(void (*work)(void* data), void* data) {
  const void* outer_top = this_mutator.stack_top;
  this_mutator.stack_top = __builtin_frame_address(0);
  work(data);
  this_mutator.stack_top = outer_top;
}

[[gnu::noinline]] void run_stopped(void (*work)(void* data), void* data) {
  __builtin_unwind_init();  // Pushes the callee-saved registers, which may hold references.
  run_below_registers(work, data);
  asm volatile("" ::: "memory");  // Keeps that from being a tail call.
}

void forget_other_threads() {
  new (&state.mutators_lock) std::mutex;
  state.mutators.assign(1, &this_mutator);
}

void trace_stacks(Tracer& tracer) {
  for (Mutator* mutator : state.mutators) {
    if (mutator->stack_top) tracer.visit_conservatively(mutator->stack_top, mutator->stack_base);
  }
}

}  // namespace shinku::heap
