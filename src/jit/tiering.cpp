// When to compile. Each time a function's budget runs out is a sample of where the interpreter spends its time: a call,
// or a loop, and for an iterator the block that it has.
#include "interpreter/tiering.h"
#include "interpreter/hooks.h"

#include <algorithm>
#include <chrono>

#include "interpreter/operations.h"
#include "jit/builder/build.h"
#include "jit/compile_queue.h"
#include "jit/entries.h"
#include "jit/native/library.h"
#include "jit/native/linking.h"
#include "jit/native/profile.h"
#include "jit/native/training.h"
#include "jit/precompile.h"
#include "jit/reports.h"
#include "jit/sampling.h"
#include "runtime/parallel/runtime_lock.h"
#include "runtime/parallel/turns.h"
#include "runtime/threads/thread_state.h"

namespace shinku {

namespace jit {

namespace {

constexpr int32_t hot_budget = 500;
constexpr int32_t stress_budget = 1;
constexpr int32_t budget_while_compiling = 50;
// After this many versions, code that has not run yet is compiled too. After twice as many, the wait for the next one
// doubles each time.
constexpr uint16_t patient_compile_count = 8;
constexpr size_t builder_stack_bytes = size_t{96} << 10;

// Training samples more often, so that it meets what a longer run would find hot. It compiles no sooner for that.
int samples_per_budget() { return native::is_training() && !options.stress ? 10 : 1; }

int32_t usual_budget() { return options.stress ? stress_budget : hot_budget / samples_per_budget(); }

// Its hot block would be inlined, so a function need not be called often itself.
void warm_enclosing_function(Function* block) {
  if (block->image->kind != FunctionKind::block) return;
  Function* enclosing = block->unit->function(block->image->parent);
  enclosing->budget = std::min(enclosing->budget, 0);
}

void start_compiling(Tiers::Version& version, const Occasion& occasion, bool is_requested = false) {
  auto start = std::chrono::steady_clock::now();
  Tiers* tiers = Tiers::of(occasion);
  native::restore_tiers(tiers);
  CompiledCode* code = CompiledCode::create(tiers, occasion);
  code->job = std::make_shared<Job>();
  code->job->owner = code;
  code->job->graph->records_origins = options.dumps_anything() || has_sampled();
  code->depend_on(untraced_watchpoint());
  Watchpoint* serial = serial_watchpoint();
  if (serial) code->depend_on(serial);
  // Stress must try both kinds on code that runs only a few times.
  code->is_second_tier = tiers->is_hot || (options.stress && code->handle_index % 2 == 0);
  bool includes_unreached = is_requested || version.compile_count >= patient_compile_count;
  build_graph(*code->job->graph, {code, occasion, includes_unreached, !serial});
  code->job->is_dumped = std::ranges::any_of(code->job->graph->origins, is_dumped, &Origin::function);
  heap::write_barrier(tiers, Value(code).bits());
  publish(version.code, code);
  version.compile_count = std::min(version.compile_count + 1, UINT16_MAX);
  version.sample_count = 0;
  statistics.building_seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  // A small stack, such as a fiber's, still has room for the passes, which do not recurse.
  if (options.stress || is_requested || code->job->is_dumped) return code->job->run();
  run_in_background(code->job);
}

bool has_room_to_build() {
  return reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) > current.stack_floor + builder_stack_bytes;
}

bool is_worth_compiling(Tiers::Version& version, const Function* block) {
  int doublings = std::clamp(version.compile_count - 2 * patient_compile_count, 0, 15);
  version.sample_count = std::min(version.sample_count + 1, UINT16_MAX);
  // One sample of an iterator may be any of its blocks.
  return !is_backlogged() && untraced_watchpoint() &&
         version.sample_count / samples_per_budget() >= std::max(block ? 2 : 1, 1 << doublings);
}

Occasion occasion_in(Context* context, Site entry, Graph::Callee callee) {
  return {entry.first, entry.second, callee, nullptr, constant_scope_of(context->cref), nullptr, context->method};
}

// The code for this way in, if it is ready. Otherwise it brings that nearer.
CompiledCode* take_sample(Occasion occasion, const Block* passed, bool is_first) {
  RuntimeLock lock;
  Function* function = occasion.function;
  function->budget = usual_budget();
  if (!can_compile(function)) return nullptr;
  bool is_early = std::exchange(Tiers::of(function)->is_next_sample_early, false) || is_first;
  occasion.block = Tiers::of(function)->is_iterator ? specializing_block(passed) : nullptr;
  if (occasion.block) occasion.block_scope = constant_scope_of(passed->context->cref);
  Tiers::Version& version = Tiers::of(occasion)->find_or_add({function, occasion.pc});
  if (native::is_training()) native::note_occasion(occasion);
  if (!version.code && has_room_to_build()) {
    native::try_linking(version, occasion);
    if (!version.code && !is_early && options.is_enabled && is_worth_compiling(version, occasion.block)) {
      if (version.compile_count == 0) warm_enclosing_function(function);
      start_compiling(version, occasion);
    }
  }
  CompiledCode* code = version.code;
  if (!code) return nullptr;
  if (code->job && !code->job->is_done) {
    function->budget = budget_while_compiling;
    return nullptr;
  }
  if (code->job && !code->install()) version.code = nullptr;
  return version.code && code->expected_callee == occasion.callee ? code : nullptr;
}

// A function starts with no budget. Only native code is worth looking for then.
enum class Sample : uint8_t { none, first, later };

Sample next_sample(Function* function) {
  bool is_first = !function->has(Function::counted_flag);
  if (!is_first && (options.is_enabled || native::has_archives() || native::is_training())) return Sample::later;
  function->add_flag_as_reader(Function::counted_flag);
  function->budget = usual_budget();
  return is_first && native::may_have_code(function) ? Sample::first : Sample::none;
}

}  // namespace

bool compile_now(Function* function, bool is_block) {
  RuntimeLock lock;
  if (!options.is_enabled || !can_compile(function) || !untraced_watchpoint()) return false;
  if (!function->sites) prepare_sites(function);
  Tiers* tiers = Tiers::of(function);
  Tiers::Version& version = tiers->find_or_add({function, by_call});
  if (version.code && !version.code->job && version.code->is_second_tier) return true;
  if (!has_room_to_build()) return false;
  tiers->is_hot = true;
  start_compiling(version, {function, by_call, is_block ? Graph::Callee::lambda : Graph::Callee::method}, true);
  if (!version.code->install()) version.code = nullptr;
  if (version.code) point_calls_at(function, version.code);
  return version.code != nullptr;
}

}  // namespace jit

bool consider_compiling(Function* function, Cell* callee, Block* block) {
  using namespace jit;
  Sample sample = next_sample(function);
  if (sample == Sample::none) return false;
  RuntimeLock lock;
  Context* context =
      callee->type == CellType::method ? static_cast<Method*>(callee) : static_cast<Block*>(callee)->context;
  CompiledCode* code =
      take_sample(occasion_in(context, {function, by_call}, kind_of_callee(callee)), block, sample == Sample::first);
  if (code) point_calls_at(function, code);
  return code != nullptr;
}

LoopOutcome consider_compiling_loop(Frame* frame) {
  using namespace jit;
  Function* function = frame->function;
  Site header{function, frame->pc - function->code};
  Graph::Callee callee = (frame->flags & Frame::lambda_flag) != 0 ? Graph::Callee::lambda : Graph::Callee::proc;
  Sample sample = next_sample(function);
  CompiledCode* code = sample == Sample::none ? nullptr
                                              : take_sample(occasion_in(frame->context, header, callee),
                                                            frame->passed_block, sample == Sample::first);
  // A Binding that has copied the registers needs the interpreter to keep them in step.
  if (!code || frame->flags > Frame::flag_mask) return {LoopOutcome::Kind::go_on, {}};
  return enter_at_loop(code, frame);
}

}  // namespace shinku
