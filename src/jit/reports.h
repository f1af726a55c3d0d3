// The JIT's options, and what --jit-stats and --dump print.
#pragma once

#include <cstdint>

#include "runtime/forward.h"

namespace shinku::jit {

struct CompiledCode;
struct Job;
struct Occasion;

struct Options {
  bool is_enabled;
  bool stress;
  bool prints_statistics;
  bool dumps_ir;
  bool dumps_passes;
  bool dumps_machine_code;
  bool writes_perf_map;

  [[nodiscard]] bool dumps_anything() const { return dumps_ir || dumps_passes || dumps_machine_code; }
};
extern Options options;

struct Statistics {
  uint64_t functions;
  uint64_t loops;
  uint64_t loaded;
  uint64_t second_tier;
  uint64_t code_bytes;
  uint64_t exit_table_bytes;
  uint64_t failed_speculations;
  uint64_t other_exits;
  uint64_t invalidations;
  double building_seconds;
  double compiling_seconds;
};
extern Statistics statistics;

bool is_dumped(const Function* function);
void report_installation(const CompiledCode* code);
void report_compilation(const CompiledCode* code, const Job& job);
// In these two, there is no problem if all went well.
void report_linking(const Occasion& occasion, const char* problem);
void report_training(const Occasion& occasion, const char* problem);
void report_code_of_other_build();
void report_exit(Function* function, uint32_t pc, bool is_failure);

}  // namespace shinku::jit
