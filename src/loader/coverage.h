// What loading and evaluating need of Coverage.
#pragma once

#include "compiler/compile.h"
#include "runtime/value.h"

namespace shinku {

// The probes that a file, or an eval, should be compiled with now.
CoverageOptions coverage_options(bool is_eval);
// Takes the probes of code that was just compiled with those options. No Ruby may run in between.
void add_covered_unit(Unit* unit, const std::vector<Probe>& probes, int64_t last_line);

}  // namespace shinku
