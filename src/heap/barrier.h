// The write barrier. One test of the header serves both the generations and the marking of shared objects.
// Call it before the store, and before taking the owner's lock.
#pragma once

#include "heap/cell.h"

namespace shinku::heap {

void record_store(Cell* owner, const void* slot, uint64_t word);
void record_stores(Cell* owner, const void* slots, const void* words, size_t count);

// slot is where the word goes, if that may be in a buffer of the owner's. Large buffers are logged by cards.
[[gnu::always_inline]] inline void write_barrier(Cell* owner, uint64_t word, const void* slot = nullptr) {
  if (owner->barrier != 0 && is_cell_word(word)) [[unlikely]]
    record_store(owner, slot, word);
}

// For count words that are about to be copied or moved to slots.
inline void write_barrier(Cell* owner, const void* slots, const void* words, size_t count) {
  if (owner->barrier != 0 && count != 0) record_stores(owner, slots, words, count);
}

// Marks all that the word reaches as shared.
void share(uint64_t word);
// Marks all that the runtime's global roots reach as shared. The first extra thread starts with this.
void share_roots();

}  // namespace shinku::heap
