// When to compile. Each time a function's budget runs out is a sample of where the interpreter spends its time: a call,
// or a loop, and for an iterator the block that it has.
#include "interpreter/tiering.h"
#include "interpreter/hooks.h"

#include <algorithm>
#include <chrono>

#include "jit/builder/build.h"
#include "jit/compile_queue.h"
#include "jit/entries.h"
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

int32_t usual_budget() { return options.stress ? stress_budget : hot_budget; }

// Its hot block would be inlined, so a function need not be called often itself.
void warm_enclosing_function(Function* block) {
  if (block->image->kind != FunctionKind::block) return;
  Function* enclosing = block->unit->function(block->image->parent);
  enclosing->budget = std::min(enclosing->budget, 0);
}

void start_compiling(Tiers* tiers, Tiers::Version& version, Graph::Callee callee, Function* block,
                     bool is_requested = false) {
  auto start = std::chrono::steady_clock::now();
  CompiledCode* code = CompiledCode::create(tiers, version.entry);
  code->expected_callee = callee;
  code->exits_left = (options.stress ? 2U : 10U) << std::min<int>(version.compile_count / 2, 10);
  code->unwindings_left = code->exits_left * (options.stress ? 1 : 10);
  code->job = std::make_shared<Job>();
  code->job->owner = code;
  code->job->graph->records_origins = options.dumps_anything() || has_sampled();
  code->depend_on(untraced_watchpoint());
  if (Watchpoint* serial = serial_watchpoint()) code->depend_on(serial);
  // Stress must try both kinds on code that runs only a few times.
  code->is_second_tier = tiers->is_hot || (options.stress && code->handle_index % 2 == 0);
  bool includes_unreached = is_requested || version.compile_count >= patient_compile_count;
  build_graph(*code->job->graph, {code, block, includes_unreached, code->is_second_tier});
  code->job->is_dumped = std::ranges::any_of(code->job->graph->origins, is_dumped, &Origin::function);
  heap::write_barrier(tiers, Value(code).bits());
  version.code = code;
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
  return has_room_to_build() && !is_backlogged() && untraced_watchpoint() &&
         version.sample_count >= (block ? 2 : 1 << doublings) && version.sample_count >= 1 << doublings;
}

// The code for this way in, if it is ready. Otherwise it brings that nearer.
CompiledCode* take_sample(Site entry, Graph::Callee callee, const Block* passed) {
  RuntimeLock lock;
  Function* function = entry.first;
  function->budget = usual_budget();
  if (!can_compile(function)) return nullptr;
  Function* block = Tiers::of(function)->is_iterator ? specializing_block(passed) : nullptr;
  Tiers* tiers = Tiers::of(block ? block : function);
  Tiers::Version& version = tiers->find_or_add(entry);
  if (!version.code && is_worth_compiling(version, block)) {
    if (version.compile_count == 0) warm_enclosing_function(function);
    start_compiling(tiers, version, callee, block);
  }
  CompiledCode* code = version.code;
  if (!code) return nullptr;
  if (code->job && !code->job->is_done) {
    function->budget = budget_while_compiling;
    return nullptr;
  }
  if (code->job && !code->install()) version.code = nullptr;
  return version.code && code->expected_callee == callee ? code : nullptr;
}

// False until the function has used up a budget, since it also starts with none.
bool has_warmed_up(Function* function) {
  if (options.is_enabled && function->has(Function::counted_flag)) return true;
  function->add_flag_as_reader(Function::counted_flag);
  function->budget = usual_budget();
  return false;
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
  start_compiling(tiers, version, is_block ? Graph::Callee::lambda : Graph::Callee::method, nullptr, true);
  if (!version.code->install()) version.code = nullptr;
  if (version.code) point_calls_at(function, version.code);
  return version.code != nullptr;
}

}  // namespace jit

bool consider_compiling(Function* function, Cell* callee, Block* block) {
  using namespace jit;
  if (!has_warmed_up(function)) return false;
  RuntimeLock lock;
  CompiledCode* code = take_sample({function, by_call}, kind_of_callee(callee), block);
  if (code) point_calls_at(function, code);
  return code != nullptr;
}

LoopOutcome consider_compiling_loop(Frame* frame) {
  using namespace jit;
  Function* function = frame->function;
  Site header{function, frame->pc - function->code};
  Graph::Callee callee = (frame->flags & Frame::lambda_flag) != 0 ? Graph::Callee::lambda : Graph::Callee::proc;
  CompiledCode* code = has_warmed_up(function) ? take_sample(header, callee, frame->passed_block) : nullptr;
  // A Binding that has copied the registers needs the interpreter to keep them in step.
  if (!code || frame->flags > Frame::flag_mask) return {LoopOutcome::Kind::go_on, {}};
  return enter_at_loop(code, frame);
}

}  // namespace shinku
