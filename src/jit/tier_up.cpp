#include "jit/tier_up.h"

#include "jit/compiled_code.h"
#include "jit/reports.h"
#include "runtime/hooks.h"
#include "runtime/parallel/runtime_lock.h"

namespace shinku::jit {

constinit thread_local int32_t tier_up_countdown = 0;

namespace {

// Code is hot once it gets this many samples within this much processor time.
constexpr uint32_t hot_samples = 128;
constexpr std::clock_t hot_window = CLOCKS_PER_SEC / 4;
constexpr uint32_t mean_interval = 1024;
constexpr uint32_t stress_samples = 4;
constexpr uint32_t stress_interval = 16;

// The intervals vary, so that they keep in step with no loop.
void restart_countdown() {
  static constinit thread_local uint32_t seed = 0;
  seed = seed * 1664525 + 1013904223;
  uint32_t mean = options.stress ? stress_interval : mean_interval;
  tier_up_countdown = static_cast<int32_t>(mean / 2 + (seed >> 16) % mean);
}

void replace_first_tier(Tiers* tiers) {
  tiers->is_hot = true;
  for (Tiers::Version* version = tiers->newest; version; version = version->older.get()) {
    if (version->code && !version->code->is_second_tier) invalidate_compiled_code(version->code->handle);
  }
}

// A block is at its fastest inside the function that makes it, where its variables need not be in the heap.
void promote(CompiledCode* code) {
  RuntimeLock lock;
  replace_first_tier(code->tiers);
  invalidate_compiled_code(code->handle);  // It may have been retired already.
  for (Function* function = code->tiers->function; function->image->kind == FunctionKind::block;) {
    function = function->unit->function(function->image->parent);
    replace_first_tier(Tiers::of(function));
  }
  finish_invalidations();
}

}  // namespace

bool shinku_consider_tier_up(const uint64_t* frame_pointer) {
  restart_countdown();
  CompiledCode* code = CompiledCode::of_frame(frame_pointer);
  uint32_t earlier = code->sample_count++;
  if (earlier == 0) code->time_of_first_sample = std::clock();
  if (earlier >= (options.stress ? stress_samples : hot_samples)) {
    code->sample_count = 0;
    if (std::clock() - code->time_of_first_sample < hot_window && options.is_enabled) promote(code);
  }
  return code->is_invalid;
}

}  // namespace shinku::jit
