#include "heap/incremental.h"

#include <utility>

namespace shinku::heap {

namespace {

struct Slices {
  Tracer pending;
  Totals totals;
};
Slices* slices;

}  // namespace

bool is_marking_in_slices() { return slices != nullptr; }

void start_slices() {
  slices = new Slices;
  clear_bitmap(space.slice_marks);
}

void abandon_slices() { delete std::exchange(slices, nullptr); }

void note_for_slices(Tracer& logged) {
  std::vector<uintptr_t> entries(logged.size());
  logged.take_oldest(entries.data(), entries.size());
  for (uintptr_t entry : entries) {
    logged.push(entry);
    slices->pending.push(entry);
  }
}

std::optional<Totals> run_slice(size_t most_cells) {
  std::swap(space.marks, space.slice_marks);
  trace_global_roots(slices->pending);
  trace_stacks(slices->pending);
  mark_slice(slices->pending, most_cells, slices->totals);
  if (!slices->pending.is_empty()) {
    std::swap(space.marks, space.slice_marks);
    return std::nullopt;
  }
  space.survivors = space.marks;
  Totals totals = slices->totals;
  abandon_slices();
  return totals;
}

}  // namespace shinku::heap
