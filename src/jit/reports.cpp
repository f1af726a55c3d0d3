#include "jit/reports.h"

#include <unistd.h>

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>

#include "bytecode/print.h"
#include "jit/code_memory.h"
#include "jit/compile_queue.h"
#include "jit/listing.h"
#include "jit/regexp/generate.h"
#include "jit/sampling.h"
#include "runtime/calls/builtin.h"
#include "runtime/values/string.h"

namespace shinku::jit {

Options options;
Statistics statistics;

namespace {

constexpr size_t listed_exits = 10;

std::map<std::string, uint64_t>& exit_counts() {
  static auto* counts = new std::map<std::string, uint64_t>;
  return *counts;
}

// What has native code that has never been linked, or has been trained in vain, and why.
struct NativeProblems {
  std::map<std::string, const char*> refusals;  // Null once it has been linked.
  std::map<std::string, const char*> omissions;
  uint64_t trained = 0;
  uint64_t other_builds = 0;
};

NativeProblems& native_problems() {
  static auto* problems = new NativeProblems;
  return *problems;
}

std::string title_of(Site entry) { return (entry.second == by_call ? "" : "loop in ") + describe(entry); }

std::string title_of(const Occasion& occasion) {
  std::string title = title_of(Site{occasion.function, occasion.pc});
  return occasion.block ? title + " with " + describe({occasion.block, by_call}) : title;
}

void print(const std::string& label, uint64_t count) {
  std::fprintf(stderr, "%12" PRIu64 "  %s\n", count, label.c_str());
}

// Each problem has one example.
void print_problems(const char* label, const std::map<std::string, const char*>& problems) {
  std::map<std::string_view, std::vector<std::string>> places;
  for (const auto& [place, problem] : problems) {
    if (problem) places[problem].push_back(place);
  }
  print(label, std::ranges::count_if(problems, [](const auto& each) { return each.second != nullptr; }));
  for (const auto& [problem, all] : places) print("  " + std::string(problem) + ", as in " + all[0], all.size());
}

void print_native_statistics() {
  const NativeProblems& problems = native_problems();
  print("native functions and loops loaded", statistics.loaded);
  print_problems("native functions and loops refused", problems.refusals);
  if (problems.other_builds != 0)
    print("files of native code refused, as they are for another build", problems.other_builds);
  if (problems.trained == 0) return;
  print("functions and loops trained", problems.trained);
  print_problems("of these left out", problems.omissions);
}

const std::string* dump_selector;

// perf names compiled code from this file.
void add_to_perf_map(const CompiledCode* code) {
  if (!options.writes_perf_map) return;
  FILE* map = std::fopen(("/tmp/perf-" + std::to_string(getpid()) + ".map").c_str(), "ae");
  if (!map) return;
  std::fprintf(map, "%" PRIxPTR " %zx %s\n", reinterpret_cast<uintptr_t>(code->memory.data()), code->memory.size(),
               title_of(Site{code->function, code->entry_pc}).c_str());
  std::fclose(map);
}

Value configure(Value is_enabled, Value stress, Value prints_statistics, Value writes_perf_map) {
  options.is_enabled = is_enabled.is_truthy() && code_memory::is_allowed();
  if (options.is_enabled) code_memory::reserve();
  options.stress = stress.is_truthy();
  options.prints_statistics = prints_statistics.is_truthy();
  options.writes_perf_map = writes_perf_map.is_truthy();
  if (options.is_enabled) regexp::use_machine_code({generate_regexp_code, publish_code}, options.stress);
  return Value::nil();
}

Value configure_dumps(Value ir, Value passes, Value machine_code, String* selector) {
  options.dumps_ir = ir.is_truthy();
  options.dumps_passes = passes.is_truthy();
  options.dumps_machine_code = machine_code.is_truthy();
  dump_selector = new std::string(selector->bytes());
  return Value::nil();
}

Value print_statistics(Value) {
  if (!options.prints_statistics) return Value::nil();
  std::fputs("JIT statistics\n", stderr);
  print("functions compiled", statistics.functions);
  print("loops compiled", statistics.loops);
  print("of all these at tier 2", statistics.second_tier);
  print_native_statistics();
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

bool is_dumped(const Function* function) {
  return dump_selector && is_selected(*function->unit->image, *function->image, *dump_selector);
}

void report_installation(const CompiledCode* code) {
  statistics.code_bytes += code->memory.size();
  statistics.exit_table_bytes +=
      std::span(code->exits.words).size_bytes() + std::span(code->exits.constants).size_bytes();
  keep_for_sampling(code);
  add_to_perf_map(code);
}

void report_linking(const Occasion& occasion, const char* problem) {
  statistics.loaded += problem ? 0 : 1;
  if (!options.prints_statistics) return;
  const char*& known = native_problems().refusals.try_emplace(title_of(occasion), problem).first->second;
  if (known) known = problem;
}

void report_training(const Occasion& occasion, const char* problem) {
  if (!options.prints_statistics) return;
  native_problems().trained++;
  native_problems().omissions[title_of(occasion)] = problem;
}

void report_code_of_other_build() { native_problems().other_builds++; }

void report_compilation(const CompiledCode* code, const Job& job) {
  (code->entry_pc == by_call ? statistics.functions : statistics.loops)++;
  statistics.second_tier += code->is_second_tier ? 1 : 0;
  statistics.compiling_seconds += job.seconds;
  if (!job.is_dumped) return;
  std::string text = "== " + title_of(Site{code->function, code->entry_pc}) + "\n" + job.optimized_ir;
  if (options.dumps_machine_code) text += list_machine_code(code, job.code.instruction_bytes);
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

void report_exit(Function* function, uint32_t pc, bool is_failure) {
  (is_failure ? statistics.failed_speculations : statistics.other_exits)++;
  if (!options.prints_statistics) return;
  exit_counts()["in " + describe({function, pc}) + ": " + explain_exit({function, pc}, is_failure)]++;
}

BUILTINS {
  define_primitive("configure_jit", configure);
  define_primitive("configure_jit_dumps", configure_dumps);
  define_primitive("finish_jit", print_statistics);
}

}  // namespace shinku::jit
