// --gc-verify: a second, full traversal. A reachable cell without a mark means that a store skipped the barrier.
#include <cstdio>

#include "heap/hooks.h"
#include "heap/state.h"

namespace shinku::heap {

static void check_reference(const Cell* from, const Cell* to) {
  if (space.is_marked(to) && to->type != CellType{}) return;
  std::fprintf(stderr, "shinku: %p (type %d) refers to the unmarked %p (type %d)\n", static_cast<const void*>(from),
               from ? static_cast<int>(from->type) : 0, static_cast<const void*>(to), static_cast<int>(to->type));
  abort_with("the heap failed verification");
}

void verify_marks() {
  std::vector<uint64_t> visited_words(space.frontier * mark_words_per_block);
  Bitmap visited{visited_words.data()};
  Tracer pending;
  Tracer children;
  auto check_children = [&](const Cell* from) {
    while (!children.is_empty()) {
      uintptr_t entry = children.pop();
      // A stray word may point to a dead buffer, which the barrier owes nothing.
      if ((entry & Tracer::conservative_tag) != 0 && from) continue;
      check_reference(from, cell_of_entry(entry));
      pending.push(entry);
    }
  };
  trace_global_roots(children);
  check_children(nullptr);
  trace_stacks(pending);
  while (!pending.is_empty()) {
    uintptr_t entry = pending.pop();
    Cell* cell = cell_of_entry(entry);
    if (!space.is_marked(cell) || !visited.set(space.offset_of(cell))) continue;
    if ((entry & Tracer::conservative_tag) != 0 && cell->shape_id == 0) {
      trace_ambiguous_cell(cell, children);
      while (!children.is_empty()) pending.push(children.pop());
    } else {
      trace_cell(cell, size_of(cell), children);
      check_children(cell);
    }
  }
}

}  // namespace shinku::heap
