// Storage in the collected heap. A pointer into a buffer, held in a C++ local, keeps the buffer alive.
#pragma once

#include <atomic>

#include "heap/allocate.h"
#include "runtime/value.h"

namespace shinku {

// Traces all of its slots, which start as false.
struct ValueBuffer : CellOf<CellType::values> {
  size_t capacity;  // At least what was asked for.

  Value* slots() { return reinterpret_cast<Value*>(this + 1); }
  void store(size_t index, Value value) {
    heap::write_barrier(this, value.bits(), slots() + index);
    slots()[index] = value;
  }
};
ValueBuffer* new_value_buffer(size_t capacity);

struct ByteBuffer : CellOf<CellType::bytes> {
  size_t capacity;  // At least what was asked for.

  char* bytes() { return reinterpret_cast<char*>(this + 1); }
};
ByteBuffer* new_byte_buffer(size_t capacity);

// Held while changing a container that has a `sequence`. It does nothing unless the container is shared.
// Never run Ruby, allocate, block or poll under it.
class WriteLock {
 public:
  template <class Container>
  [[gnu::always_inline]] explicit WriteLock(Container* container) {
    if (container->is_shared()) [[unlikely]]
      acquire(container, &container->sequence);
  }
  WriteLock(const WriteLock&) = delete;
  [[gnu::always_inline]] ~WriteLock() {
    if (cell_) [[unlikely]]
      release(cell_, sequence_);
  }

 private:
  [[gnu::always_inline]] void acquire(Cell* cell, uint32_t* sequence) {
    lock(cell, sequence);
    cell_ = cell;
    sequence_ = sequence;
  }
  static void lock(Cell* cell, uint32_t* sequence);
  static void release(Cell* cell, uint32_t* sequence);

  Cell* cell_ = nullptr;
  uint32_t* sequence_ = nullptr;
};

// What read returns at a moment when no writer is at work on the container.
template <class Container, class Read>
[[gnu::always_inline]] inline auto read_snapshot(const Container* container, Read read) {
  if (!container->is_shared()) [[likely]]
    return read();
  while (true) {
    uint32_t before = __atomic_load_n(&container->sequence, __ATOMIC_ACQUIRE);
    auto snapshot = read();
    std::atomic_thread_fence(std::memory_order_acquire);
    if (before % 2 == 0 && before == __atomic_load_n(&container->sequence, __ATOMIC_RELAXED)) return snapshot;
  }
}

}  // namespace shinku
