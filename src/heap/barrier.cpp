// The slow path of the write barrier: logging old cells, dirtying cards, and marking what becomes shared.
#include "heap/barrier.h"

#include <atomic>
#include <cstring>

#include "heap/state.h"

namespace shinku::heap {

namespace {

void log_stores(Cell* owner, const void* slots, size_t count) {
  if ((owner->barrier & Cell::unlogged) == 0) return;
  if (!contains(slots) || space.blocks[space.block_of(slots)].state == BlockState::small) {
    owner->barrier &= ~Cell::unlogged;
    this_mutator->log.cells.push_back(owner);
    return;
  }
  size_t offset = space.offset_of(slots);
  size_t last = (offset + count * sizeof(uint64_t) - 1) / card_bytes;
  for (size_t card = offset / card_bytes; card <= last; card++)
    __atomic_store_n(&space.cards[card], 1, __ATOMIC_RELAXED);
  Cell* buffer = cell_containing(slots);
  std::atomic_ref is_logged(space.blocks[space.block_of(buffer)].has_dirty_cards);
  if (is_logged.load(std::memory_order_relaxed) || is_logged.exchange(true)) return;
  this_mutator->log.carded_buffers.push_back(buffer);
}

void drain_cards(Cell* buffer, Tracer* tracer) {
  space.blocks[space.block_of(buffer)].has_dirty_cards = false;
  uint8_t* card = space.cards + space.offset_of(buffer) / card_bytes;
  uint8_t* end = card + size_of(buffer) / card_bytes;
  while ((card = static_cast<uint8_t*>(std::memchr(card, 1, end - card)))) {
    *card = 0;
    if (tracer) tracer->visit_words(space.start + (card - space.cards) * card_bytes, card_bytes / sizeof(uint64_t));
  }
}

void share_all(Tracer& tracer) {
  tracer.follows_weak_references = true;
  while (!tracer.is_empty()) {
    uintptr_t entry = tracer.pop();
    Cell* cell = cell_of_entry(entry);
    // What only a suspended fiber's stack holds is out of other threads' reach.
    if (cell->is_shared() || (entry & Tracer::conservative_tag) != 0) continue;
    cell->barrier |= Cell::shared;
    trace_cell(cell, size_of(cell), tracer);
  }
}

}  // namespace

void record_store(Cell* owner, const void* slot, uint64_t word) {
  if (owner->is_shared()) share(word);
  log_stores(owner, slot, 1);
}

void record_stores(Cell* owner, const void* slots, const void* words, size_t count) {
  for (size_t index = 0; owner->is_shared() && index < count; index++)
    share(static_cast<const uint64_t*>(words)[index]);
  log_stores(owner, slots, count);
}

void share(uint64_t word) {
  const auto* cell = reinterpret_cast<const Cell*>(word);
  if (!is_cell_word(word) || !contains(cell) || cell->is_shared()) return;
  Tracer tracer;
  tracer.visit_word(word);
  share_all(tracer);
}

void share_roots() {
  Tracer tracer;
  trace_global_roots(tracer);
  share_all(tracer);
}

void BarrierLog::take_over(BarrierLog& other) {
  cells.insert(cells.end(), other.cells.begin(), other.cells.end());
  carded_buffers.insert(carded_buffers.end(), other.carded_buffers.begin(), other.carded_buffers.end());
}

void drain_barrier_log(Tracer* tracer) {
  auto drain = [tracer](BarrierLog& log) {
    for (Cell* cell : log.cells) {
      cell->barrier |= Cell::unlogged;
      if (tracer) trace_cell(cell, size_of(cell), *tracer);
    }
    for (Cell* buffer : log.carded_buffers) drain_cards(buffer, tracer);
    log.cells.clear();
    log.carded_buffers.clear();
  };
  drain(state.orphaned_log);
  for (Mutator* mutator : state.mutators) drain(mutator->log);
}

}  // namespace shinku::heap
