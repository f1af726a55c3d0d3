#include "heap/middle.h"

#include <algorithm>
#include <utility>

#include "heap/hooks.h"

namespace shinku::heap {

namespace {

// The spare marks say what is listed already: a cell's own bit for the first list, and the next bit for the second.
bool list_once(std::vector<Cell*>& list, Cell* cell, size_t bit) {
  size_t offset = space.offset_of(cell);
  if (is_major_under_way() || !space.tenured.test(offset)) return false;
  if (space.spare_marks.set(offset + bit * granule)) list.push_back(cell);
  return true;
}

void trace_remembered(Tracer& tracer) {
  for (Cell* cell : state.middle.remembered.cells) {
    // A buffer may be large, and the marker divides it.
    holds_only_words(cell) ? tracer.visit_interior(cell) : trace_cell(cell, size_of(cell), tracer);
  }
  for (Cell* buffer : state.middle.remembered.carded_buffers) {
    for_each_card(buffer, remembered_card, [&](uint8_t&, const void* words) { tracer.push(entry_for_card(words)); });
  }
}

}  // namespace

void remember_cell(Cell* cell) { list_once(state.middle.remembered.cells, cell, 0); }

bool remember_cards(Cell* buffer) { return list_once(state.middle.remembered.carded_buffers, buffer, 1); }

void forget_remembered() {
  BarrierLog& log = state.middle.remembered;
  for (Cell* buffer : log.carded_buffers) for_each_card(buffer, remembered_card, [](uint8_t& card, auto) { card = 0; });
  for (std::vector<Cell*>* list : {&log.cells, &log.carded_buffers}) {
    for (Cell* cell : *list) space.spare_marks.clear_around(space.offset_of(cell));
    list->clear();
  }
}

void add_middle_block(uint32_t block) {
  BlockInfo& info = space.blocks[block];
  if (!info.has_middle_cells) state.middle.blocks.push_back(block);
  info.has_middle_cells = true;
}

void sweep_after_minor(uint32_t block) {
  classify_block(block, Collection::minor);
  if (space.blocks[block].state != BlockState::free) add_middle_block(block);
}

size_t middle_bytes() {
  const Middle& middle = state.middle;
  return state.statistics.surviving_bytes + state.set_aside_bytes - middle.tenured.bytes -
         middle.tenured_set_aside_bytes;
}

bool try_marking_middle(Deadline deadline) {
  constexpr size_t most_remembered_cells = 30'000;  // Tracing these does not stop at the deadline.
  if (state.middle.remembered.cells.size() > most_remembered_cells) return false;
  std::vector<uint64_t> earlier;
  for (uint32_t block : state.middle.blocks)
    earlier.insert(earlier.end(), space.tenured.of_block(block), space.tenured.of_block(block + 1));
  std::swap(space.marks, space.tenured);
  Tracer tracer;
  trace_remembered(tracer);
  trace_global_roots(tracer);
  trace_stacks(tracer);
  Totals totals = state.middle.tenured;
  mark_from(tracer, Pass::old, totals, deadline);
  std::swap(space.marks, space.tenured);
  if (!tracer.is_empty()) return false;
  for (const uint64_t* words = earlier.data(); uint32_t block : state.middle.blocks) {
    space.marks.copy_block(space.tenured, block);
    std::copy_n(words, mark_words_per_block, space.tenured.of_block(block));
    words += mark_words_per_block;
  }
  state.statistics.surviving_cells = totals.cells;
  state.statistics.surviving_bytes = totals.bytes;
  return true;
}

bool is_tenured(const Cell* cell) {
  return !contains(cell) || (!is_major_under_way() && space.tenured.test(space.offset_of(cell)));
}

void sweep_middle() {
  for (auto& lists : state.partial_blocks) {
    for (auto& partial : lists)
      std::erase_if(partial, [](uint32_t block) { return space.blocks[block].has_middle_cells; });
  }
  state.set_aside_bytes = state.middle.tenured_set_aside_bytes;
  for (uint32_t block : std::exchange(state.middle.blocks, {})) {
    space.blocks[block].has_middle_cells = false;
    sweep_after_minor(block);
  }
}

void tenure() {
  Middle& middle = state.middle;
  forget_remembered();
  for (uint32_t block : middle.blocks) {
    space.tenured.copy_block(space.marks, block);
    space.blocks[block].has_middle_cells = false;
  }
  middle.blocks.clear();
  middle.tenured = {state.statistics.surviving_cells, state.statistics.surviving_bytes};
  middle.tenured_set_aside_bytes = state.set_aside_bytes;
  state.old_finalizable.insert(state.old_finalizable.end(), middle.finalizable.begin(), middle.finalizable.end());
  middle.finalizable.clear();
}

}  // namespace shinku::heap
