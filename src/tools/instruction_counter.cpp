// Shinku::InstructionCounter, under lib/shinku/instruction_profile.rb.
#include "heap/processor.h"
#include "interpreter/instruction_counts.h"
#include "loader/extension.h"
#include "runtime/calls/builtin.h"
#include "runtime/threads/thread.h"
#include "runtime/values/array.h"
#include "runtime/values/integer.h"
#include "runtime/values/string.h"

namespace shinku {

namespace {

InstructionCounts* counts;
Deadline start_time;
uint64_t start_ticks;

Value start(Value /*self*/) {
  counts = new InstructionCounts{};
  start_time = monotonic_now();
  start_ticks = processor::read_ticks();
  count_instructions_in(counts);
  return Value::nil();
}

// For each instruction: [name, nanoseconds, how often each instruction followed it].
Value stop(Value /*self*/) {
  count_instructions_in(nullptr);
  double tick =
      static_cast<double>(monotonic_now() - start_time) / static_cast<double>(processor::read_ticks() - start_ticks);
  uint64_t overhead = ticks_of_measuring();
  Array* rows = new_array();
  for (size_t opcode = 0; counts && opcode < opcode_count; opcode++) {
    Array* followers = new_array();
    uint64_t ticks = counts->ticks[opcode];
    for (uint64_t count : counts->pairs[opcode]) {
      followers->push(Value::fixnum(static_cast<int64_t>(count)));
      ticks -= std::min(ticks, count * overhead);
    }
    rows->push(
        array_of(new_string(instruction_infos[opcode].name), new_float(static_cast<double>(ticks) * tick), followers));
  }
  return rows;
}

}  // namespace

EXTENSION("shinku/instruction_counter") {
  Module* shinku = TRY(open_extension_module(classes.object, "Shinku"));
  Module* counter = TRY(open_extension_module(shinku, "InstructionCounter"));
  define_singleton_method(counter, "start", start);
  define_singleton_method(counter, "stop", stop);
  return success;
}

}  // namespace shinku
