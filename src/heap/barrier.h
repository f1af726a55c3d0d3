// The write barrier, which tells the collector of old cells that may point to young ones. Call it before the store.
#pragma once

#include "heap/cell.h"

namespace shinku::heap {

void record_stores(Cell* owner, const void* slots, size_t count);
void record_store(Cell* owner, const void* slot);

// slot is where the word goes, if that may be in a buffer of the owner's. Large buffers are logged by cards.
[[gnu::always_inline]] inline void write_barrier(Cell* owner, uint64_t word, const void* slot = nullptr) {
  if (owner->needs_barrier() && is_cell_word(word)) [[unlikely]]
    record_store(owner, slot);
}

// For count words that are about to be copied or moved to slots.
inline void write_barrier(Cell* owner, const void* slots, size_t count) {
  if (owner->needs_barrier() && count != 0) record_stores(owner, slots, count);
}

// Logs the cells that the innermost native frames point to, which may be filled without the barrier.
void log_cells_in_use();

}  // namespace shinku::heap
