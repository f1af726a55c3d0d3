// Storage in the collected heap. A pointer into a buffer, held in a C++ local, keeps the buffer alive.
#pragma once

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
  void publish(size_t index, Value value) {
    heap::write_barrier(this, value.bits(), slots() + index);
    shinku::publish(slots()[index], value);
  }
};
ValueBuffer* new_value_buffer(size_t capacity);
// The caller must fill `count` slots from the first before it allocates again.
ValueBuffer* new_value_buffer_to_fill(size_t capacity, size_t count);

struct ByteBuffer : CellOf<CellType::bytes> {
  size_t capacity;  // At least what was asked for.

  char* bytes() { return reinterpret_cast<char*>(this + 1); }
};
ByteBuffer* new_byte_buffer(size_t capacity);
// The same, but its bytes need not start as zero.
ByteBuffer* new_uncleared_byte_buffer(size_t capacity);
// To a larger capacity, without moving. The new bytes hold anything.
bool try_growing_byte_buffer(ByteBuffer* buffer, size_t capacity);
// Gives what it can beyond this capacity back to the heap. Nothing may point there any more.
void shrink_byte_buffer(ByteBuffer* buffer, size_t capacity);

}  // namespace shinku
