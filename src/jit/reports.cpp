#include "jit/reports.h"

#include <unistd.h>

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>

#include "jit/compile_queue.h"
#include "jit/compiled_code.h"
#include "jit/regexp/generate.h"
#include "runtime/builtin.h"
#include "runtime/string.h"

namespace shinku::jit {

Options options;
Statistics statistics;

namespace {

constexpr size_t listed_exits = 10;

std::map<std::string, uint64_t>& exit_counts() {
  static auto* counts = new std::map<std::string, uint64_t>;
  return *counts;
}

std::string describe(Function* function, uint32_t pc) {
  std::string name(function->name()                               ? text_of(function->name())
                   : function->image->kind == FunctionKind::block ? "block"
                                                                  : "body");
  int32_t line = pc == by_call ? function->image->start.line : function->image->line_at(pc);
  return name + " " + std::string(function->unit->path->bytes()) + ":" + std::to_string(line);
}

// perf names compiled code from this file.
void add_to_perf_map(const CompiledCode* code, const std::string& title) {
  static bool is_wanted = std::getenv("SHINKU_PERF_MAP") != nullptr;
  FILE* map = is_wanted ? std::fopen(("/tmp/perf-" + std::to_string(getpid()) + ".map").c_str(), "ae") : nullptr;
  if (!map) return;
  std::fprintf(map, "%" PRIxPTR " %zx %s\n", reinterpret_cast<uintptr_t>(code->memory.data()), code->memory.size(),
               title.c_str());
  std::fclose(map);
}

Value configure(Value is_enabled, Value stress, Value prints_statistics, Value dumps_ir, Value dumps_machine_code) {
  options = {has_back_end && is_enabled.is_truthy(), stress.is_truthy(), prints_statistics.is_truthy(),
             dumps_ir.is_truthy(), dumps_machine_code.is_truthy()};
  if constexpr (has_back_end) {
    if (options.is_enabled) regexp::use_machine_code(generate_regexp_code, options.stress);
  }
  return Value::nil();
}

Value print_statistics(Value) {
  if (!options.prints_statistics) return Value::nil();
  auto print = [](const std::string& label, uint64_t count) {
    std::fprintf(stderr, "%12" PRIu64 "  %s\n", count, label.c_str());
  };
  std::fputs("JIT statistics\n", stderr);
  print("functions compiled", statistics.functions);
  print("loops compiled", statistics.loops);
  print("bytes of machine code", statistics.code_bytes);
  print("bytes of exit tables", statistics.exit_table_bytes);
  print("microseconds building graphs", static_cast<uint64_t>(statistics.building_seconds * 1e6));
  print("microseconds compiling them", static_cast<uint64_t>(statistics.compiling_seconds * 1e6));
  print("invalidations", statistics.invalidations);
  print("exits for a failed speculation", statistics.failed_speculations);
  print("other exits", statistics.other_exits);
  std::vector<std::pair<std::string, uint64_t>> exits(exit_counts().begin(), exit_counts().end());
  std::ranges::stable_sort(exits, std::greater(), [](const auto& exit) { return exit.second; });
  exits.resize(std::min(exits.size(), listed_exits));
  for (const auto& [place, count] : exits) print("  " + place, count);
  return Value::nil();
}

}  // namespace

void report_installation(const CompiledCode* code, const Job& job) {
  (code->entry_pc == by_call ? statistics.functions : statistics.loops)++;
  statistics.code_bytes += code->memory.size();
  statistics.exit_table_bytes +=
      std::span(code->exits.words).size_bytes() + std::span(code->exits.constants).size_bytes();
  statistics.compiling_seconds += job.seconds;
  std::string title = (code->entry_pc == by_call ? "" : "loop in ") + describe(code->function, code->entry_pc);
  add_to_perf_map(code, title);
  if (!options.dumps_ir && !options.dumps_machine_code) return;
  std::string text = "== " + title + "\n" + job.optimized_ir;
  if constexpr (has_back_end) {
    if (options.dumps_machine_code) text += disassemble(code->memory.first(job.code.instruction_bytes));
  }
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

void report_exit(Function* function, uint32_t pc, bool is_failure) {
  (is_failure ? statistics.failed_speculations : statistics.other_exits)++;
  if (options.prints_statistics) exit_counts()[info_at(function->code + pc).name + (" in " + describe(function, pc))]++;
}

BUILTINS {
  define_primitive("configure_jit", configure);
  define_primitive("finish_jit", print_statistics);
}

}  // namespace shinku::jit
