// The header that every object in the collected heap starts with.
#pragma once

#include <cstddef>
#include <cstdint>

namespace shinku {

enum class CellType : uint8_t;  // The runtime names the types. Zero is a free cell.

// Its low half is what C extensions know as an object's flags, so CRuby decides those bits.
struct Cell {
  enum : uint8_t {
    shareable_mark = 1,  // Among Ractors.
    unlogged_mark = 2,   // Old, and not stored into since the last collection.
    scratch_mark = 4,    // Only stacks refer to it, and it is written without the barrier.
    frozen_mark = 8,
    barrier_marks = unlogged_mark | scratch_mark,
  };
  static constexpr size_t shape_offset = 4;
  static constexpr uint32_t shape_id_bits = 24;

  CellType type;
  uint8_t marks;                      // A type may add its own to those above.
  uint16_t flags;                     // Each type has its own.
  uint32_t shape_id : shape_id_bits;  // Only for Ruby objects. The lowest bit says frozen too.
  uint8_t state;                      // Which threads may touch it: see access.h.

  [[nodiscard]] bool is_frozen() const { return has_mark(frozen_mark); }
  [[nodiscard]] bool needs_barrier() const { return has_mark(barrier_marks); }

  // These two store the state again, as a narrower store would stall the next load. So they need write access.
  void freeze() {
    __atomic_store_n(&marks, marks | frozen_mark, __ATOMIC_RELEASE);  // Any thread that sees this may read the rest.
    shape_and_state() |= 1;
  }
  void change_layout(uint32_t unfrozen_id) {
    shape_and_state() = (shape_and_state() & (~0U << shape_id_bits | 1)) | unfrozen_id;
  }

  [[nodiscard]] bool has(uint16_t flag) const { return (flags & flag) != 0; }
  void set_flag(uint16_t flag, bool on = true) { flags = on ? flags | flag : flags & ~flag; }
  [[nodiscard]] bool has_mark(uint8_t mark) const { return (marks & mark) != 0; }
  void set_mark(uint8_t mark, bool on = true) { marks = on ? marks | mark : marks & ~mark; }
  // For what reading leaves behind, while other threads may be reading too.
  void add_flag_as_reader(uint16_t flag) {
    if (!has(flag)) __atomic_fetch_or(&flags, flag, __ATOMIC_RELAXED);
  }
  void add_mark_as_reader(uint8_t mark) {
    if (!has_mark(mark)) __atomic_fetch_or(&marks, mark, __ATOMIC_RELAXED);
  }

 protected:
  // A cell that is no Ruby object has no shape. Its type may keep a number in those bits, under a name of its own.
  [[nodiscard]] uint32_t header_number() const { return shape_id; }
  void set_header_number(uint32_t number) { shape_id = number; }

 private:
  using Half [[gnu::may_alias]] = uint32_t;
  Half& shape_and_state() { return reinterpret_cast<Half*>(this)[1]; }
};
static_assert(sizeof(Cell) == 8);

constexpr uint64_t header_bits(CellType type, uint32_t shape_id = 0, uint16_t flags = 0) {
  return static_cast<uint8_t>(type) | (shape_id & 1) * Cell::frozen_mark << 8 | uint32_t{flags} << 16 |
         uint64_t{shape_id} << 32;
}

// A store for threads that read with no lock or claim. All that they reach through the value is then complete.
template <class T>
[[gnu::always_inline]] inline void publish(T& place, T value) {
  __atomic_store(&place, &value, __ATOMIC_RELEASE);
}

// A word refers to a cell only if its low three bits are clear.
constexpr bool is_cell_word(uint64_t word) { return (word & 7) == 0 && word != 0; }

}  // namespace shinku
