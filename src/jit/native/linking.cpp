#include "jit/native/linking.h"

#include <algorithm>

#include "interpreter/tracing.h"
#include "jit/native/library.h"
#include "jit/native/profile.h"
#include "jit/native/stored_version.h"
#include "jit/native/training.h"
#include "jit/reports.h"
#include "jit/sampling.h"
#include "runtime/errors/warnings.h"
#include "runtime/threads/ractor.h"

namespace shinku::jit::native {

namespace {

constexpr int32_t early_budgets[] = {4, 16, 64, 256};
// By then, a class that has not learned how large its instances are is unlikely to learn it soon.
constexpr uint8_t tries_before_enlarging = 2;
constexpr uint8_t patient_link_count = 12;

bool is_worth_trying(Tiers::Version& version) {
  if (!has_archives() || is_training() || ractors_exist || (traced_events & instruction_events) != 0) return false;
  // A profiler needs to know what was inlined where.
  if (options.is_enabled)
    return version.compile_count == 0 && !version.has_native_failed && version.link_count < patient_link_count &&
           !has_sampled();
  if (version.has_native_failed) version.link_count = std::max(version.link_count, patient_link_count);
  version.sample_count = std::min(version.sample_count + 1, UINT16_MAX);
  return version.sample_count >= 1 << std::clamp(version.link_count - patient_link_count, 0, 15);
}

}  // namespace

// Only the interpreter warns of a block that is ignored, at a site's first call.
bool may_have_code(const Function* function) {
  return has_archives() && !is_warning_enabled(WarningLevel::verbose) && !warning_settings.strict_unused_block &&
         !find_record(profile_key(function)).empty();
}

void try_linking(Tiers::Version& version, const Occasion& occasion) {
  std::optional<StoredVersion> stored = is_worth_trying(version) ? StoredVersion::find(occasion) : std::nullopt;
  Tiers* tiers = Tiers::of(occasion);
  if (!stored || (tiers->is_hot && !stored->is_second_tier() && options.is_enabled)) return;
  CompiledCode* code = CompiledCode::create(tiers, occasion);
  code->is_native = true;
  const char* problem = stored->link(code, occasion, version.link_count >= tries_before_enlarging);
  report_linking(occasion, problem);
  if (!problem) {
    heap::write_barrier(tiers, Value(code).bits());
    publish(version.code, code);
  } else if (version.link_count < std::size(early_budgets)) {
    occasion.function->budget = early_budgets[version.link_count];
    Tiers::of(occasion.function)->is_next_sample_early = true;
  }
  version.link_count = std::min(version.link_count + 1, UINT8_MAX);
  if (!options.is_enabled) version.sample_count = 0;
}

}  // namespace shinku::jit::native
