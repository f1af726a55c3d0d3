// When to compile, and the ways into compiled code. Each time a function's budget runs out is a sample of where the
// interpreter spends its time: a call, or a loop, and for an iterator the block that it has.
#include "interpreter/tiering.h"
#include "interpreter/hooks.h"

#include <algorithm>
#include <chrono>

#include "jit/builder/build.h"
#include "jit/compile_queue.h"
#include "jit/precompile.h"
#include "jit/reports.h"
#include "jit/sampling.h"
#include "runtime/parallel/runtime_lock.h"
#include "runtime/parallel/safepoints.h"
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

// The block that an iterator is compiled for, if any.
Function* specializing_block(const Block* block) { return block && !block->is_lambda() ? block->function() : nullptr; }

Graph::Callee kind_of_callee(const Cell* callee) {
  if (callee->type == CellType::method) return Graph::Callee::method;
  return callee->has(Block::lambda_flag) ? Graph::Callee::lambda : Graph::Callee::proc;
}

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
  code->is_thorough = tiers->is_hot || (options.stress && code->handle_index % 2 == 0);
  bool includes_unreached = is_requested || version.compile_count >= patient_compile_count;
  build_graph(*code->job->graph, {code, block, includes_unreached, code->is_thorough});
  code->job->is_dumped = std::ranges::any_of(code->job->graph->origins, is_dumped, &Origin::function);
  heap::write_barrier(tiers, Value(code).bits());
  version.code = code;
  version.compile_count = std::min(version.compile_count + 1, UINT16_MAX);
  version.sample_count = 0;
  statistics.building_seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  // A small stack, such as a fiber's, still has room for the passes, which do not recurse.
  options.stress || is_requested || code->job->is_dumped ? code->job->run() : run_in_background(code->job);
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

Value enter_iterator(Value* slots, CallInfo info, Cell* callee, Block* passed) {
  auto* function = static_cast<Method*>(callee)->payload->as<Function>();
  Function* block = specializing_block(passed);
  auto* tiers = static_cast<Tiers*>((block ? block : function)->tiers.get());
  Tiers::Version* version = tiers ? tiers->find({function, by_call}) : nullptr;
  CompiledCode* code = version ? __atomic_load_n(&version->code, __ATOMIC_ACQUIRE) : nullptr;
  return (code && code->entry() ? code->entry() : interpreting_entry(function))(slots, info, callee, passed);
}

void point_calls_at(Function* function, const CompiledCode* code) {
  function->entry = Tiers::of(function)->is_iterator ? enter_iterator : code->entry();
}

}  // namespace

bool compile_now(Function* function, bool is_block) {
  RuntimeLock lock;
  if (!options.is_enabled || !can_compile(function) || !untraced_watchpoint()) return false;
  if (!function->sites) prepare_sites(function);
  Tiers* tiers = Tiers::of(function);
  Tiers::Version& version = tiers->find_or_add({function, by_call});
  if (version.code && !version.code->job && version.code->is_thorough) return true;
  if (!has_room_to_build()) return false;
  tiers->is_hot = true;
  start_compiling(tiers, version, is_block ? Graph::Callee::lambda : Graph::Callee::method, nullptr, true);
  if (!version.code->install()) version.code = nullptr;
  if (version.code) point_calls_at(function, version.code);
  return version.code != nullptr;
}

static Value bind_and_enter(Value* slots, CallInfo info, Cell* callee, Block* block, CompiledCode* code) {
  Function* function = code->function;
  // Binding may raise, and the backtrace then shows this frame.
  auto* frame = static_cast<Frame*>(__builtin_alloca(sizeof(Frame) + function->register_count * sizeof(Value)));
  auto* body = callee->type == CellType::block ? static_cast<Block*>(callee) : nullptr;
  *frame = {current.frame,
            function,
            body ? body->context : static_cast<Method*>(callee),
            function->code,
            body ? body->env : nullptr,
            block,
            body && body->is_lambda() ? uint64_t{Frame::lambda_flag} : 0};
  Value* registers = frame->registers();
  registers[0] = slots[0];
  current.frame = frame;
  Status bound = bind_arguments(function, {slots, info}, code->expected_callee == Graph::Callee::proc, registers);
  current.frame = frame->caller;
  TRY(bound);
  if (function->walks_objects()) wipe_stale_copies(frame, {slots, info});
  if (!code->is_invalid)
    return reinterpret_cast<UncheckedEntry>(&code->memory[code->check_bytes])(registers, info, callee, block, code);
  std::fill(registers + 1 + function->image->parameters.registers(), registers + function->register_count,
            Value::nil());
  if (function->has_env()) open_env(frame);
  return resume({*frame, registers, Resumption::Mode::before, {}, nullptr, Value::undefined()});
}

// Entering is no safepoint, so a request for one waits until the call returns.
Value enter_slowly(Value* slots, CallInfo info, Cell* callee, Block* block, CompiledCode* code) {
  Function* function = code->function;
  bool is_polled = poll_is_due();
  if (kind_of_callee(callee) != code->expected_callee || (is_polled && !is_only_switch_due())) {
    function->budget = std::max(function->budget, 1);
    return interpreting_entry(function)(slots, info, callee, block);
  }
  if (!is_polled || function->is_core()) return bind_and_enter(slots, info, callee, block, code);
  Value result = TRY(bind_and_enter(slots, info, callee, block, code));
  TRY(pass_safepoint(Safepoint::call_return));
  return result;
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
  current.frame = frame->caller;
  Value result = reinterpret_cast<Value (*)(Frame*)>(code->memory.data())(frame);
  current.frame = frame;
  // It is hot, so it comes back at once: at the next back edge, or for compiling at the next call.
  function->budget = std::min(function->budget, 0);
  if (result == frame_goes_on) return {LoopOutcome::Kind::go_on, {}};
  return {result == frame_unwinds ? LoopOutcome::Kind::unwinding : LoopOutcome::Kind::finished, result};
}

}  // namespace shinku
