#include "runtime/modules/watchpoint.h"

#include <atomic>

#include "runtime/hooks.h"
#include "runtime/parallel/runtime_lock.h"
#include "runtime/threads/ractor.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"

namespace shinku {

void Watchpoint::add_dependent(Cell* code) {
  if (!dependents) dependents.set(this, new_array());
  if (dependents->size() == 0 || dependents->at(dependents->size() - 1) != code) dependents->push(code);
}

void Watchpoint::fire() {
  RuntimeLock lock;
  start_firing();
  finish_invalidations();
}

void Watchpoint::start_firing() {
  set_header_number(fired);
  if (!dependents) return;
  for (Value code : dependents->elements()) invalidate_compiled_code(code.as_cell());
  dependents.set(this, nullptr);
}

Watchpoint* new_watchpoint() { return heap::allocate<Watchpoint>(CellType::watchpoint, Watchpoint::valid); }

static Hash* constant_watchpoints;

Watchpoint* constant_watchpoint(Symbol name) {
  auto find = [name] {
    Value known = made_once(constant_watchpoints, new_runtime_table)->find_identical(name);
    std::atomic_thread_fence(std::memory_order_acquire);  // The caller's lookup must not be older than the watchpoint.
    return known.is_cell() && known.as<Watchpoint>()->is_valid() ? known.as<Watchpoint>() : nullptr;
  };
  if (Watchpoint* known = find()) return known;
  RuntimeLock lock;
  if (Watchpoint* known = find()) return known;
  Watchpoint* watchpoint = new_watchpoint();
  constant_watchpoints->store_identical(name, watchpoint);
  return watchpoint;
}

void invalidate_all_constants() {
  if (!constant_watchpoints) return;
  for (Hash::Pair pair : *constant_watchpoints) pair.value.as<Watchpoint>()->fire();
}

ConstantStatistics constant_statistics;

void invalidate_constant(Symbol name) {
  RuntimeLock lock;
  Value known = constant_watchpoints ? constant_watchpoints->find_identical(name) : Value::nil();
  if (!known.is_cell() || !known.as<Watchpoint>()->is_valid()) return;
  constant_statistics.invalidations++;
  known.as<Watchpoint>()->fire();
}

}  // namespace shinku
