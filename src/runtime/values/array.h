// How an Array is stored. Its elements are inline or in a ValueBuffer, where `data` may have moved on from the start,
// so shift and unshift take constant time. Only this file's functions and the JIT touch the fields.
// They claim it, but never check for frozen or run Ruby. Slots outside the elements hold no references, unless the
// buffer is borrowed: long copies and slices point at the same elements until one is written to.
#pragma once

#include <algorithm>

#include "runtime/objects/buffer.h"

namespace shinku {

struct Watchpoint;

struct Array : CellOf<CellType::array, Basic> {
  // Others may see the buffer, so nothing writes to it. The capacity is then the length. It is the only flag.
  enum : uint8_t { borrowed_flag = 1 };
  static constexpr size_t max_size = INT32_MAX;
  static constexpr size_t max_inline_capacity = 11;
  // Copying fewer elements costs little more than borrowing them, and spares a later write a second copy.
  static constexpr size_t least_borrowed_size = 128;

  // Extensions read the first and the last.
  size_t length;
  uint32_t capacity;  // From data on.
  Value* data;

  // It fills the cell. An empty Array is likely to get a few elements.
  static constexpr size_t inline_capacity_for(size_t count) { return count == 0 ? 3 : count | 1; }

  Value* inline_slots() { return reinterpret_cast<Value*>(this + 1); }

  [[nodiscard]] size_t size() const { return elements().size(); }
  // Safe to read for as long as it is held, though stale once Ruby code has run.
  [[nodiscard]] Values elements() const {
    claim(this, Access::read);
    return {data, length};
  }
  // nil past the end.
  [[nodiscard]] Value at(size_t index) const {
    Values all = elements();
    return index < all.size() ? all[index] : Value::nil();
  }

  // Past the end, it fills the gap with nil. Check a size that a program chose with check_array_size first.
  [[gnu::always_inline]] void store(size_t index, Value value) {
    if (!may_access(this, Access::write) || index >= length || has(borrowed_flag)) [[unlikely]]
      return store_slowly(index, value);
    heap::write_barrier(this, value.bits(), data + index);
    data[index] = value;
  }
  [[gnu::always_inline]] void push(Value value) {
    if (!may_access(this, Access::write) || length == capacity) [[unlikely]]
      return push_slowly(value);
    heap::write_barrier(this, value.bits(), data + length);
    data[length++] = value;
  }
  Value pop();  // nil if empty.
  Value shift();
  // Replaces up to count elements from start, filling any gap with nil. values may be its own.
  void splice(size_t start, size_t count, Values values);
  void append(Values values);
  // Takes as many of these elements of the other as exist, in the place of all its own.
  void replace(Array* other, size_t start = 0, size_t count = SIZE_MAX);
  // Makes sure that the elements are not borrowed, for writing through `data`.
  void own_elements();
  void resize(size_t size);  // New elements are nil.
  void reserve(size_t size);
  // Sets count elements from start, growing as store does.
  void fill(size_t start, size_t count, Value value);
  void reverse();
  // The element at the split comes first.
  void rotate(size_t split);

  void store_slowly(size_t index, Value value);
  void push_slowly(Value value);
};

// Empty, with room for this many.
Array* new_array(size_t capacity = 0);
Array* new_array(Values elements);
Array* new_filled_array(size_t count, Value value);
template <class... Elements>
Array* array_of(Elements... elements) {
  const Value all[] = {Value(elements)...};
  return new_array(Values(all));
}
// A plain Array of as many of these elements as exist.
Array* copy_array(Array* array, size_t start = 0, size_t count = SIZE_MAX);
// As many of these elements as exist.
inline Values clipped(Values all, size_t start, size_t count) {
  start = std::min(start, all.size());
  return all.subspan(start, std::min(count, all.size() - start));
}
// Valid until the first Array borrows a buffer. Till then, compiled code need not look for that.
Watchpoint* no_borrowing_watchpoint();
Value allocate_array(Module* klass);
// Raises unless an Array can be this long.
Status check_array_size(size_t size);

}  // namespace shinku
