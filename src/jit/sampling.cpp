#include "jit/sampling.h"

#include <algorithm>
#include <map>

#include "heap/collector.h"
#include "interpreter/tiering.h"
#include "jit/compiled_code.h"
#include "runtime/modules/watchpoint.h"
#include "runtime/parallel/runtime_lock.h"

namespace shinku::jit {

namespace {

bool is_on;
std::map<uintptr_t, const CompiledCode*>* code_by_address;

void trace_kept_code(Tracer& tracer) {
  if (!is_on) return;
  for (const auto& entry : *code_by_address) tracer.visit(entry.second);
}

}  // namespace

void start_sampling() {
  RuntimeLock lock;
  is_on = true;
  if (code_by_address) return;
  code_by_address = new std::map<uintptr_t, const CompiledCode*>;
  heap::add_roots(trace_kept_code);
  if (Watchpoint* of_all_code = untraced_watchpoint()) of_all_code->fire();
}

void stop_sampling() {
  RuntimeLock lock;
  is_on = false;
}

bool has_sampled() { return code_by_address != nullptr; }

void keep_for_sampling(const CompiledCode* code) {
  if (code_by_address) code_by_address->emplace(reinterpret_cast<uintptr_t>(code->memory.data()), code);
}

void forget_for_sampling(const CompiledCode* code) {
  if (code_by_address) code_by_address->erase(reinterpret_cast<uintptr_t>(code->memory.data()));
}

[[gnu::no_sanitize("address", "thread")]] uintptr_t owner_of_frame(const void* frame_pointer) {
  return *(static_cast<const uintptr_t*>(frame_pointer) - code_word);
}

std::vector<std::pair<Function*, uint32_t>> frames_at(uintptr_t address, uintptr_t owner) {
  auto after = code_by_address->upper_bound(address);
  if (after == code_by_address->begin()) return {};
  auto [start, code] = *--after;
  if (address - start >= code->memory.size() || (owner != 0 && owner != reinterpret_cast<uintptr_t>(code))) return {};
  const OriginTable& table = code->origins;
  auto next = std::ranges::upper_bound(table.stretches, address - start, {}, &OriginTable::Stretch::offset);
  if (next == table.stretches.begin()) return {};
  std::vector<Site> frames;
  for (const Origin* origin = table.find((next - 1)->origin); origin; origin = table.find(origin->caller)) {
    frames.emplace_back(origin->function, origin->pc);
  }
  std::ranges::reverse(frames);
  return frames;
}

}  // namespace shinku::jit
