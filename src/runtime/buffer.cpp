#include "runtime/buffer.h"

#include <sched.h>

namespace shinku {

template <class Buffer>
static Buffer* new_buffer(size_t capacity, size_t element_bytes) {
  // Never empty, so that a pointer to its contents lies inside it.
  size_t bytes = heap::usable_size(sizeof(Buffer) + std::max<size_t>(capacity, 1) * element_bytes);
  auto* buffer = heap::allocate<Buffer>(Buffer::cell_type, 0, bytes);
  buffer->capacity = (bytes - sizeof(Buffer)) / element_bytes;
  return buffer;
}

ValueBuffer* new_value_buffer(size_t capacity) { return new_buffer<ValueBuffer>(capacity, sizeof(Value)); }

ByteBuffer* new_byte_buffer(size_t capacity) { return new_buffer<ByteBuffer>(capacity, 1); }

void WriteLock::lock(Cell* cell, uint32_t* sequence) {
  while (__atomic_exchange_n(&cell->lock, 1, __ATOMIC_ACQUIRE) != 0) sched_yield();
  __atomic_store_n(sequence, *sequence + 1, __ATOMIC_RELAXED);
  std::atomic_thread_fence(std::memory_order_release);
}

void WriteLock::release(Cell* cell, uint32_t* sequence) {
  __atomic_store_n(sequence, *sequence + 1, __ATOMIC_RELEASE);
  __atomic_store_n(&cell->lock, 0, __ATOMIC_RELEASE);
}

}  // namespace shinku
