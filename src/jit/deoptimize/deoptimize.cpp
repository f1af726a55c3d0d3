// Deoptimization, which is what happens at an exit: it makes the objects that were removed, finishes the frames in the
// interpreter from the innermost outwards, and returns through the compiled epilogue.
#include <algorithm>
#include <utility>

#include "heap/dead_stack.h"
#include "jit/deoptimize/inspection.h"
#include "jit/reports.h"
#include "runtime/parallel/runtime_lock.h"
#include "runtime/threads/thread_state.h"

namespace shinku::jit {

int32_t forced_exit_countdown;

namespace {

// Periods of all lengths, so that exits are forced at once and also deep into loops.
void restart_countdown() {
  static uint32_t seed;
  seed = seed * 1664525 + 1013904223;
  forced_exit_countdown = static_cast<int32_t>((seed >> 8) % (4U << (seed >> 29) * 2));
}

void count_failure(CompiledCode* code, Site site, uint32_t& allowed) {
  RuntimeLock lock;
  if (allowed == 0) return;
  if (std::ranges::count(code->failed_sites, site) == 0) code->failed_sites.push_back(site);
  if (--allowed == 0) code->retire();
}

constexpr size_t dumped_word_registers = 16;

void count_exit(CompiledCode* code, Site site, bool is_failure, bool is_unwinding) {
  RuntimeLock lock(is_failure || options.prints_statistics);
  report_exit(site.first, site.second, is_failure);
  if (options.stress && forced_exit_countdown <= 0) restart_countdown();
  if (is_failure) count_failure(code, site, code->exits_left);
  if (is_unwinding) count_failure(code, unwinding_at(site), code->unwindings_left);
}

size_t bytes_to_resume(const Function* function) {
  return sizeof(Resumption) + function->register_count * sizeof(Value);
}

size_t bytes_to_resume(const Materializer& exit) {
  size_t bytes = exit.record.count * sizeof(Block);
  for (const auto* frame = exit.innermost(); frame; frame = exit.table.caller_of(*frame))
    bytes += bytes_to_resume(exit.table.function_of(*frame));
  return bytes;
}

// Returns the outermost. It has a frame of its own, since the values that it handles would go stale in its caller's.
[[gnu::noinline]] Resumption* describe_frames(Materializer& exit, char* room, const uint64_t* frame_pointer,
                                              Value result) {
  const FrameRecord* innermost = exit.innermost();
  bool has_result = exit.record.is(ExitReason::call) || exit.record.is(ExitReason::plain_call);
  Inspection inspection = take_inspection(frame_pointer);
  auto take = [&](size_t bytes) { return std::exchange(room, room + bytes); };
  exit.make_objects(static_cast<Value*>(__builtin_alloca(exit.record.count * sizeof(Value))),
                    reinterpret_cast<Block*>(take(exit.record.count * sizeof(Block))), inspection.objects);
  Resumption* outermost = nullptr;
  for (const FrameRecord* frame = innermost; frame; frame = exit.table.caller_of(*frame)) {
    Function* function = exit.table.function_of(*frame);
    auto* resumption = reinterpret_cast<Resumption*>(take(bytes_to_resume(function)));
    auto* registers = reinterpret_cast<Value*>(resumption + 1);
    exit.describe(*frame, *resumption, registers);
    auto* variables = inspection.code ? inspection.variables->shift().try_as<Env>() : nullptr;
    resumption->captured = function->has_env() ? nullptr : variables;
    resumption->mode = outermost    ? Resumption::Mode::in_inner
                       : has_result ? Resumption::Mode::after
                                    : Resumption::Mode::before;
    resumption->result = resumption->mode == Resumption::Mode::after ? result : Value::nil();
    resumption->inner = outermost;
    outermost = resumption;
  }
  count_exit(CompiledCode::of_frame(frame_pointer),
             {exit.table.function_of(*innermost), static_cast<uint32_t>(innermost->pc)},
             exit.record.is(ExitReason::speculation), has_result && result.is_unwind());
  return outermost;
}

}  // namespace

extern "C" Value shinku_deoptimize(uint64_t* registers, uint32_t offset, uint64_t* frame_pointer, Value result) {
  Materializer exit(frame_pointer, offset, registers);
  Resumption* outermost =
      describe_frames(exit, static_cast<char*>(__builtin_alloca(bytes_to_resume(exit))), frame_pointer, result);
  if (size_t count = exit.table.stale_word_count; count != 0) {
    std::fill_n(frame_pointer - exit.table.first_stale_word - count + 1, count, 0);
    std::fill_n(registers, dumped_word_registers, 0);
    heap::clear_dead_stack();
  }
  if (CompiledCode::of_frame(frame_pointer)->entry_pc == by_call) return resume(*outermost);
  current.frame = std::bit_cast<Frame*>(*(frame_pointer - loop_frame_word));
  return restore_frame(current.frame, *outermost) ? frame_goes_on : frame_unwinds;
}

}  // namespace shinku::jit
