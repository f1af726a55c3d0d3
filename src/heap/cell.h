// The header that every object in the collected heap starts with.
#pragma once

#include <cstddef>
#include <cstdint>

namespace shinku {

enum class CellType : uint8_t;  // The runtime names the types. Zero is a free cell.

struct Cell {
  enum : uint8_t {
    unlogged = 1,  // Old, and not stored into since the last collection.
    shared = 2,    // A second thread can reach it.
    scratch = 4,   // Only stacks refer to it, and it is written without the barrier.
  };
  uint32_t shape_id;  // For Ruby objects. The lowest bit says frozen.
  CellType type;
  uint8_t flags;    // Each type has its own.
  uint8_t barrier;  // Nonzero if a store needs the slow path.
  uint8_t lock;

  [[nodiscard]] bool is_shared() const { return (barrier & shared) != 0; }
  [[nodiscard]] bool is_frozen() const { return (shape_id & 1) != 0; }
  void freeze() { is_shared() ? __atomic_or_fetch(&shape_id, 1, __ATOMIC_RELEASE) : shape_id |= 1; }
  // Keeps it frozen, even if another thread is freezing it now.
  void change_shape(uint32_t unfrozen_id) {
    uint32_t seen = shape_id;
    if (!is_shared()) shape_id = unfrozen_id | (seen & 1);
    if (is_shared() && !__atomic_compare_exchange_n(&shape_id, &seen, unfrozen_id | (seen & 1), false, __ATOMIC_RELEASE,
                                                    __ATOMIC_RELAXED))
      shape_id = unfrozen_id | 1;
  }
  [[nodiscard]] bool has(uint8_t flag) const { return (flags & flag) != 0; }
  void set_flag(uint8_t flag, bool on = true) { flags = on ? flags | flag : flags & ~flag; }
};
static_assert(sizeof(Cell) == 8);

// A word refers to a cell only if its low three bits are clear.
constexpr bool is_cell_word(uint64_t word) { return (word & 7) == 0 && word != 0; }

}  // namespace shinku
