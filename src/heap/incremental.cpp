#include "heap/incremental.h"

#include <utility>

#include "heap/middle.h"
#include "heap/plan.h"

namespace shinku::heap {

namespace {

struct Slices {
  Tracer pending;
  Totals totals;
  bool has_caught_up = false;  // A slice has run out of work since the last minor collection.
  int tries_at_finishing = 0;
};
Slices* slices;

void swap_marks() { std::swap(space.marks, space.spare_marks); }

}  // namespace

bool is_marking_in_slices() { return slices != nullptr; }

void start_slices() {
  forget_remembered();
  slices = new Slices;
}

void abandon_slices() {
  if (slices) clear_bitmap(space.spare_marks);
  delete std::exchange(slices, nullptr);
}

void note_for_slices(const Tracer& logged) {
  for (uintptr_t entry : logged.entries()) slices->pending.push(entry);
}

bool run_slice(Deadline deadline) {
  swap_marks();
  mark_from(slices->pending, Pass::old, slices->totals, deadline);
  swap_marks();
  return slices->has_caught_up = slices->pending.is_empty();
}

std::optional<Totals> try_finishing_slices() {
  swap_marks();
  trace_global_roots(slices->pending);
  trace_stacks(slices->pending);
  if (std::exchange(slices->has_caught_up, false) || is_major_overdue()) {
    mark_from(slices->pending, Pass::old, slices->totals, deadline_for_finishing(slices->tries_at_finishing++));
  }
  if (!slices->pending.is_empty()) {
    swap_marks();
    return std::nullopt;
  }
  space.survivors = space.marks;
  Totals totals = slices->totals;
  delete std::exchange(slices, nullptr);
  return totals;
}

}  // namespace shinku::heap
