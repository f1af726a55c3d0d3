#include "runtime/objects/buffer.h"

#include <array>

#include "heap/collector.h"

namespace shinku {

// By a size in granules, to spare each buffer the search.
static constexpr auto size_classes = [] {
  std::array<uint8_t, heap::largest_small_size / heap::granule + 1> all{};
  for (size_t count = 1; count < all.size(); count++) all[count] = heap::size_class_of(count * heap::granule);
  return all;
}();

template <class Buffer>
[[gnu::always_inline]] static inline Buffer* new_buffer(size_t capacity, size_t element_bytes,
                                                        heap::Contents contents = heap::Contents::zeros) {
  // Never empty, so that a pointer to its contents lies inside it.
  size_t bytes = sizeof(Buffer) + std::max<size_t>(capacity, 1) * element_bytes;
  Buffer* buffer = nullptr;
  if (bytes <= heap::largest_small_size) [[likely]] {
    size_t size_class = size_classes[(bytes + heap::granule - 1) / heap::granule];
    bytes = heap::class_sizes[size_class];
    buffer = static_cast<Buffer*>(heap::allocate_in_class(size_class));
    buffer->type = Buffer::cell_type;
  } else {
    bytes = heap::usable_size(bytes);
    buffer = static_cast<Buffer*>(heap::allocate_large(bytes, contents));
    heap::start_cell(buffer, header_bits(Buffer::cell_type));
  }
  buffer->capacity = (bytes - sizeof(Buffer)) / element_bytes;
  return buffer;
}

ValueBuffer* new_value_buffer(size_t capacity) { return new_buffer<ValueBuffer>(capacity, sizeof(Value)); }

ValueBuffer* new_value_buffer_to_fill(size_t capacity, size_t count) {
  // Clearing the rest of a mostly empty one would touch pages that may never be used.
  if (capacity * sizeof(Value) <= heap::largest_small_size || count < capacity / 4 * 3)
    return new_value_buffer(capacity);
  auto* buffer = new_buffer<ValueBuffer>(capacity, sizeof(Value), heap::Contents::unspecified);
  std::fill(buffer->slots() + count, buffer->slots() + buffer->capacity, Value());
  return buffer;
}

ByteBuffer* new_byte_buffer(size_t capacity) { return new_buffer<ByteBuffer>(capacity, 1); }

ByteBuffer* new_uncleared_byte_buffer(size_t capacity) {
  return new_buffer<ByteBuffer>(capacity, 1, heap::Contents::unspecified);
}

bool try_growing_byte_buffer(ByteBuffer* buffer, size_t capacity) {
  if (!heap::try_growing_large(buffer, sizeof(ByteBuffer) + capacity)) return false;
  buffer->capacity = heap::size_of(buffer) - sizeof(ByteBuffer);
  return true;
}

void shrink_byte_buffer(ByteBuffer* buffer, size_t capacity) {
  if (sizeof(ByteBuffer) + buffer->capacity <= heap::largest_small_size) return;
  heap::shrink_large(buffer, sizeof(ByteBuffer) + capacity);
  buffer->capacity = heap::size_of(buffer) - sizeof(ByteBuffer);
}

}  // namespace shinku
