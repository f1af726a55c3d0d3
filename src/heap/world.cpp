#include "heap/world.h"

#include <algorithm>
#include <utility>

#include "heap/hooks.h"
#include "heap/observer.h"
#include "heap/resume.h"
#include "heap/state.h"
#include "heap/waiting.h"

namespace shinku::heap {

constinit thread_local Mutator* this_mutator;

namespace {

// How many threads are running, and this bit while one of them has stopped the others or is waiting for that.
constexpr uint32_t stopping_bit = 1U << 31;
std::atomic<uint32_t> running;
constinit thread_local uint32_t stop_depth;

bool is_stopping(uint32_t word) { return (word & stopping_bit) != 0; }

void stop_running() {
  if (running.fetch_sub(1) == (stopping_bit | 2)) running.notify_all();
}

void start_running() {
  for (uint32_t seen = running.load(); is_stopping(seen) || !running.compare_exchange_weak(seen, seen + 1);) {
    wait_until(running, [&](uint32_t word) { return !is_stopping(seen = word); });
  }
}

[[gnu::noinline]] void run_below_registers(void (*work)(void* data), void* data, bool stops) {
  const void* outer_top = std::exchange(this_mutator->stack_top, __builtin_frame_address(0));
  if (stops) stop_running();
  work(data);
  if (stops) start_running();
  this_mutator->stack_top = outer_top;
}

[[gnu::noinline]] void run_with_stack_shown(void (*work)(void* data), void* data, bool stops) {
  __builtin_unwind_init();  // Pushes the callee-saved registers, which may hold references.
  run_below_registers(work, data, stops);
  asm volatile("" ::: "memory");  // Keeps that from being a tail call.
}

void retire(Mutator* mutator) {
  retire_runs(*mutator);
  state.orphaned_log.take_over(mutator->log);
  adopt_finalizable(*mutator);
  delete mutator;
}

}  // namespace

void attach_thread(ThreadState* thread, const void* stack_base) {
  start_running();
  this_mutator = new Mutator{thread, free_runs, waiting_runs, stack_base};
  {
    std::lock_guard guard(state.lock);
    state.mutators.push_back(this_mutator);
  }
  pause_if_asked();  // It may have been too late for the request.
}

void detach_thread() {
  {
    std::lock_guard guard(state.lock);
    std::erase(state.mutators, this_mutator);
    retire(std::exchange(this_mutator, nullptr));
  }
  stop_running();
}

void set_stack_base(const void* stack_base) { this_mutator->stack_base = stack_base; }

void forget_other_threads() {
  new (&state.lock) std::mutex;
  for (Mutator* other : std::exchange(state.mutators, {this_mutator})) {
    if (other != this_mutator) retire(other);
  }
  forget_marking_helpers();
}

void run_stopped(void (*work)(void* data), void* data) { run_with_stack_shown(work, data, stop_depth == 0); }

void run_resumed(void (*work)(void* data), void* data) {
  start_running();
  work(data);
  stop_running();
}

void pause_if_asked() {
  if (is_stopping(running.load())) run_stopped([] {});
}

StoppedWorld::StoppedWorld() {
  if (stop_depth == 0) {
    uint32_t before = 0;
    while (is_stopping(before = running.fetch_or(stopping_bit))) pause_if_asked();
    if (before > 1) for_each_thread(request_pause);
    wait_until(running, [](uint32_t word) { return word == (stopping_bit | 1); });
  }
  stop_depth++;
}

StoppedWorld::~StoppedWorld() {
  if (--stop_depth != 0) return;
  running.store(1);
  running.notify_all();
}

bool has_stopped_world() { return stop_depth != 0; }

uint64_t collection_count() { return state.statistics.minor_collections + state.statistics.major_collections; }
bool is_collecting() { return has_stopped_world() && this_mutator->stack_top; }

void for_each_thread(void (*visit)(ThreadState*)) {
  std::lock_guard guard(state.lock);
  for (Mutator* mutator : state.mutators) visit(mutator->thread);
}

const void* stopping_frame_of(const ThreadState* thread) {
  return (*std::ranges::find(state.mutators, thread, &Mutator::thread))->stack_top;
}

void trace_stacks(Tracer& tracer) {
  for (Mutator* mutator : state.mutators) tracer.visit_conservatively(mutator->stack_top, mutator->stack_base);
}

}  // namespace shinku::heap
