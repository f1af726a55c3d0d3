// The header that every object in the collected heap starts with.
#pragma once

#include <cstddef>
#include <cstdint>

namespace shinku {

enum class CellType : uint8_t;  // The runtime names the types. Zero is a free cell.

struct Cell {
  enum : uint8_t {
    unlogged = 1,  // Old, and not stored into since the last collection.
    scratch = 4,   // Only stacks refer to it, and it is written without the barrier.
  };
  uint32_t shape_id;  // For Ruby objects. The lowest bit says frozen.
  CellType type;
  uint8_t flags;    // Each type has its own.
  uint8_t barrier;  // Nonzero if a store needs the slow path.
  uint8_t state;    // Which threads may touch it: see access.h.

  [[nodiscard]] bool is_frozen() const { return (shape_id & 1) != 0; }
  void freeze() { shape_id |= 1; }
  void change_shape(uint32_t unfrozen_id) { shape_id = unfrozen_id | (shape_id & 1); }
  [[nodiscard]] bool has(uint8_t flag) const { return (flags & flag) != 0; }
  void set_flag(uint8_t flag, bool on = true) { flags = on ? flags | flag : flags & ~flag; }
  // For what reading leaves behind, while other threads may be reading too.
  void add_flag_as_reader(uint8_t flag) {
    if (!has(flag)) __atomic_fetch_or(&flags, flag, __ATOMIC_RELAXED);
  }
};
static_assert(sizeof(Cell) == 8);

// A word refers to a cell only if its low three bits are clear.
constexpr bool is_cell_word(uint64_t word) { return (word & 7) == 0 && word != 0; }

}  // namespace shinku
