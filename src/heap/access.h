// Which thread may touch a cell. Each has a state in its header, and each thread a table of what the states deny it.
// While one thread runs at a time its table is all zeros. runtime/parallel/ownership.cpp gives the states their
// meaning.
#pragma once

#include "heap/cell.h"
#include "heap/hooks.h"

namespace shinku {

enum class Access : uint8_t {
  read = 1,
  write = 2,
  update = 4,  // A read that a write may depend on. Only the owner does that without the global lock.
};

extern constinit thread_local uint8_t denied_accesses[UINT8_MAX + 1];
// The header of a cell that this thread makes, but for its other fields.
extern constinit thread_local uint64_t new_cell_header;

// An object becomes readable without a word to its readers, so this load is all that orders theirs.
[[gnu::always_inline]] inline bool may_access(const Cell* cell, Access access) {
  return (denied_accesses[__atomic_load_n(&cell->state, __ATOMIC_ACQUIRE)] & static_cast<uint8_t>(access)) == 0;
}

// Makes sure that the thread has this access until its next safepoint. It may wait for other threads.
[[gnu::always_inline]] inline void claim(const Cell* cell, Access access) {
  if (!may_access(cell, access)) [[unlikely]]
    claim_midway(cell, access);
}

// The same before a builtin or an instruction has read anything, so that others need not spare what it is using.
[[gnu::always_inline]] inline void claim_first(const Cell* cell, Access access) {
  if (!may_access(cell, access)) [[unlikely]]
    claim_at_start(cell, access);
}

}  // namespace shinku
