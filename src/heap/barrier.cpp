// The slow path of the write barrier: logging old cells and dirtying cards.
#include "heap/barrier.h"

#include <algorithm>
#include <atomic>

#include "heap/hooks.h"
#include "heap/incremental.h"
#include "heap/middle.h"
#include "heap/state.h"

namespace shinku::heap {

void record_stores(Cell* owner, const void* slots, size_t count) {
  if (!owner->has_mark(Cell::unlogged_mark)) return;
  if (!contains(slots) || space.blocks[space.block_of(slots)].state == BlockState::small) {
    __atomic_fetch_and(&owner->marks, ~Cell::unlogged_mark, __ATOMIC_RELAXED);
    this_mutator->log.cells.push_back(owner);
    return;
  }
  size_t offset = space.offset_of(slots);
  size_t last = (offset + count * sizeof(uint64_t) - 1) / card_bytes;
  for (size_t card = offset / card_bytes; card <= last; card++)
    __atomic_store_n(&space.cards[card], dirty_card, __ATOMIC_RELAXED);
  Cell* buffer = cell_containing(slots);
  std::atomic_ref is_logged(space.blocks[space.block_of(buffer)].has_dirty_cards);
  if (is_logged.load(std::memory_order_relaxed) || is_logged.exchange(true)) return;
  this_mutator->log.carded_buffers.push_back(buffer);
}

static void drain_cards(Cell* buffer, Tracer* tracer) {
  space.blocks[space.block_of(buffer)].has_dirty_cards = false;
  uint8_t drained = tracer && (remember_cards(buffer) || note_cards_for_slices(buffer)) ? remembered_card : 0;
  for_each_card(buffer, dirty_card, [&](uint8_t& card, const void* words) {
    card = drained;
    if (tracer) visit_young_words(words, card_words, *tracer);
  });
}

void record_store(Cell* owner, const void* slot) { record_stores(owner, slot, 1); }

// A buffer may be dead, and is logged through its owner anyway.
void log_cells_in_use() {
  constexpr size_t innermost_bytes = 4 << 10;
  const char* top = static_cast<const char*>(__builtin_frame_address(0));
  const char* end = std::min(top + innermost_bytes, static_cast<const char*>(this_mutator->stack_base));
  __builtin_unwind_init();  // Pushes the callee-saved registers.
  Tracer found;
  found.visit_conservatively(&found, end);
  while (!found.is_empty()) {
    auto* cell = cell_of_entry(found.pop());
    if (!holds_only_words(cell)) record_store(cell, nullptr);
  }
}

void BarrierLog::take_over(BarrierLog& other) {
  cells.insert(cells.end(), other.cells.begin(), other.cells.end());
  carded_buffers.insert(carded_buffers.end(), other.carded_buffers.begin(), other.carded_buffers.end());
}

static void trace_logged_cell(Cell* cell, Tracer& tracer) {
  size_t earlier_entries = tracer.size();
  trace_cell(cell, size_of(cell), tracer);
  remember_cell(cell);
  // A buffer may outlive the owner under which its stores were logged.
  for (uintptr_t entry : tracer.entries().subspan(earlier_entries)) {
    if ((entry & Tracer::tags) == Tracer::owned_tag && holds_only_words(cell_of_entry(entry)))
      remember_cell(cell_of_entry(entry));
  }
}

void drain_barrier_log(Tracer* tracer) {
  auto drain = [tracer](BarrierLog& log) {
    for (Cell* cell : log.cells) {
      cell->set_mark(Cell::unlogged_mark);
      if (tracer) trace_logged_cell(cell, *tracer);
    }
    for (Cell* buffer : log.carded_buffers) drain_cards(buffer, tracer);
    log.cells.clear();
    log.carded_buffers.clear();
  };
  drain(state.orphaned_log);
  for (Mutator* mutator : state.mutators) drain(mutator->log);
}

}  // namespace shinku::heap
