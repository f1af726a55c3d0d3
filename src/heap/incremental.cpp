#include "heap/incremental.h"

#include <set>
#include <utility>

#include "heap/middle.h"
#include "heap/plan.h"

namespace shinku::heap {

namespace {

struct Slices {
  Tracer pending;
  std::set<Cell*> carded_buffers;  // Their cards wait until last, as the same ones are often dirtied again.
  Totals totals;
  bool has_caught_up = false;  // A slice has run out of work since the last minor collection.
};
Slices* slices;

void swap_marks() { std::swap(space.marks, space.spare_marks); }

void take_cards() {
  for (Cell* buffer : std::exchange(slices->carded_buffers, {})) {
    for_each_card(buffer, remembered_card, [&](uint8_t& card, const void* words) {
      card = 0;
      slices->pending.push(entry_for_card(words));
    });
  }
}

// Returns whether it has run out of work.
bool mark_pending(Deadline deadline) {
  mark_from(slices->pending, Pass::old, slices->totals, deadline);
  if (slices->pending.is_empty() && !slices->carded_buffers.empty()) {
    take_cards();
    mark_from(slices->pending, Pass::old, slices->totals, deadline);
  }
  return slices->pending.is_empty();
}

}  // namespace

bool is_marking_in_slices() { return slices != nullptr; }

void start_slices() {
  forget_remembered();
  slices = new Slices;
}

void abandon_slices() {
  if (!slices) return;
  take_cards();
  clear_bitmap(space.spare_marks);
  delete std::exchange(slices, nullptr);
}

void note_for_slices(const Tracer& logged) {
  for (uintptr_t entry : logged.entries()) slices->pending.push(entry);
}

bool note_cards_for_slices(Cell* buffer) {
  // One that is not marked yet will be read whole.
  if (!slices || !space.spare_marks.test(space.offset_of(buffer))) return false;
  slices->carded_buffers.insert(buffer);
  return true;
}

bool run_slice(Deadline deadline) {
  swap_marks();
  slices->has_caught_up = mark_pending(deadline);
  swap_marks();
  return slices->has_caught_up;
}

std::optional<Totals> try_finishing_slices() {
  swap_marks();
  trace_global_roots(slices->pending);
  trace_stacks(slices->pending);
  bool may_finish = std::exchange(slices->has_caught_up, false) || is_major_overdue();
  if (!may_finish || !mark_pending(plan_finishing())) {
    swap_marks();
    return std::nullopt;
  }
  space.survivors = space.marks;
  Totals totals = slices->totals;
  delete std::exchange(slices, nullptr);
  return totals;
}

}  // namespace shinku::heap
