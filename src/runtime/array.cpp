// Array storage. What the collector relies on:
// - `data` is the first inline slot, or lies strictly inside a buffer that no other Array uses.
// - A buffer is allocated after its Array, so it is never the older of the two and the Array's barrier covers it.
#include "runtime/array.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "heap/collector.h"
#include "runtime/errors.h"
#include "runtime/module.h"
#include "runtime/revision.h"

namespace shinku {
namespace {

constexpr size_t min_inline_capacity = 2;
constexpr size_t blank_capacity = 4;  // For `Array.new` and `dup`, which allocate before they know the size.
constexpr size_t at_end = SIZE_MAX;

[[gnu::always_inline]] inline Array* allocate_inline(size_t capacity) {
  capacity = std::max((capacity + 1) & ~size_t{1}, min_inline_capacity);
  auto* array = heap::allocate<Array>(CellType::array, shapes::array, sizeof(Array) + capacity * sizeof(Value));
  array->data = array->inline_slots();
  array->capacity = capacity;
  return array;
}

bool is_inline(Array* array, const Value* data) { return data == array->inline_slots(); }

// A call to memmove costs more than moving a few elements.
[[gnu::always_inline]] inline void move_values(Value* to, const Value* from, size_t count) {
  if (count > 2) {
    std::memmove(to, from, count * sizeof(Value));
  } else if (count != 0) {
    Value first = from[0];
    Value last = from[count - 1];
    to[0] = first;
    to[count - 1] = last;
  }
}

// Two at a time, which -O2 would not think of.
void fill_values(Value* slots, size_t count, Value value) {
  const Value pair[] = {value, value};
  for (size_t index = 0; index + 2 <= count; index += 2) std::memcpy(slots + index, pair, sizeof pair);
  if (count % 2 != 0) slots[count - 1] = value;
}

void clear_values(Value* slots, size_t count) { fill_values(slots, count, Value::nil()); }

size_t grown_capacity(size_t size) { return std::max<size_t>(size < (1 << 17) ? size * 2 : size + size / 2, 8); }

size_t room_before(Array* array, Value* data) {
  return is_inline(array, data) ? 0 : data - static_cast<ValueBuffer*>(heap::cell_containing(data))->slots();
}

// Publishes a filled buffer, whose elements start at data.
[[nodiscard, gnu::always_inline]] inline bool adopt(Array* array, Revision<Array>& revision, ValueBuffer* buffer,
                                                    Value* data, size_t length) {
  heap::write_barrier(array, Value(buffer).bits());
  return revision.commit([&] {
    Value* old_data = array->data;
    size_t old_length = array->length;
    array->data = data;
    array->length = length;
    array->capacity = std::min<size_t>(buffer->slots() + buffer->capacity - data, Array::max_size);
    if (is_inline(array, old_data)) clear_values(old_data, old_length);
  });
}

[[gnu::noinline]] Array* allocate_with_buffer(size_t capacity) {
  Array* array = allocate_inline(0);
  array->reserve(capacity);
  return array;
}

[[gnu::always_inline]] inline Array* allocate_with_capacity(size_t capacity) {
  return capacity <= Array::max_inline_capacity ? allocate_inline(capacity) : allocate_with_buffer(capacity);
}

bool overlap(Values first, Values second) {
  return first.data() < second.data() + second.size() && second.data() < first.data() + first.size();
}

// The common case, for an Array that needs no barrier: there is room, and few elements follow. False if it is not that.
[[gnu::always_inline]] inline bool splice_in_place(Array* array, size_t start, size_t count, Values values) {
  constexpr size_t longest_tail = 16;
  size_t length = array->length;
  if (start == at_end) start = length;
  if (start > length || overlap(values, {array->data, length})) return false;
  size_t removed = std::min(count, length - start);
  size_t tail = length - start - removed;
  size_t new_length = length - removed + values.size();
  if (new_length - 1 >= array->capacity || tail > longest_tail) return false;
  Value* place = array->data + start;
  if (values.size() != removed) move_values(place + values.size(), place + removed, tail);
  move_values(place, values.data(), values.size());
  if (new_length < length) clear_values(array->data + new_length, length - new_length);
  array->length = new_length;
  return true;
}

// The same for a lone element at the front.
[[gnu::always_inline]] inline bool unshift_in_place(Array* array, Value value) {
  if (array->is_shared() || array->capacity == Array::max_size || room_before(array, array->data) == 0) return false;
  heap::write_barrier(array, value.bits(), array->data - 1);
  *--array->data = value;
  array->length++;
  array->capacity++;
  return true;
}

// One attempt to replace `removed` elements at `start`. The ways of doing so go from the cheapest to the dearest.
class Splice {
 public:
  Splice(Array* array, size_t start, size_t count, Values values)
      : array_(array), revision_(array), data_(array->data), length_(array->length), values_(values) {
    start_ = start == at_end ? length_ : start;
    head_ = std::min(start_, length_);
    removed_ = std::min(count, length_ - head_);
    tail_ = length_ - head_ - removed_;
    new_length_ = start_ + values.size() + tail_;
  }

  bool run() {
    if (!revision_.is_current()) return false;
    if (new_length_ == 0 && array_->capacity > largest_idle_capacity) return release_buffer();
    if (start_ < tail_ && values_.size() != removed_ && can_move_head()) return move_head();
    return new_length_ <= array_->capacity ? move_tail() : reallocate();
  }

 private:
  static constexpr size_t largest_idle_capacity = 64;

  bool release_buffer() {
    return revision_.commit([&] {
      array_->length = 0;
      array_->capacity = min_inline_capacity;
      array_->data = array_->inline_slots();
    });
  }

  bool can_move_head() {
    if (is_inline(array_, data_)) return false;
    return new_length_ < length_ || room_before(array_, data_) >= new_length_ - length_;
  }

  bool move_head() {
    Value* new_data = data_ + length_ - new_length_;
    heap::write_barrier(array_, new_data, data_, head_);
    heap::write_barrier(array_, new_data + start_, values_.data(), values_.size());
    return revision_.commit([&] {
      move_values(new_data, data_, head_);
      move_values(new_data + start_, values_.data(), values_.size());
      if (new_data > data_) clear_values(data_, new_data - data_);
      array_->capacity = std::min<size_t>(array_->capacity + new_length_ - length_, Array::max_size);
      array_->data = new_data;
      array_->length = new_length_;
    });
  }

  bool move_tail() {
    Value* tail = data_ + head_ + removed_;
    Value* new_tail = data_ + start_ + values_.size();
    size_t moved = tail == new_tail ? 0 : tail_;
    heap::write_barrier(array_, new_tail, tail, moved);
    heap::write_barrier(array_, data_ + start_, values_.data(), values_.size());
    return revision_.commit([&] {
      move_values(new_tail, tail, moved);
      clear_values(data_ + head_, start_ - head_);
      move_values(data_ + start_, values_.data(), values_.size());
      if (new_length_ < length_) clear_values(data_ + new_length_, length_ - new_length_);
      array_->length = new_length_;
    });
  }

  bool reallocate() {
    size_t capacity = std::max(new_length_, grown_capacity(length_));
    ValueBuffer* buffer = new_value_buffer(capacity);
    // What grows at the front keeps room on both sides.
    Value* data = buffer->slots() + (start_ < tail_ ? (capacity - new_length_) / 2 : 0);
    move_values(data, data_, head_);
    clear_values(data + head_, start_ - head_);
    move_values(data + start_, values_.data(), values_.size());
    move_values(data + start_ + values_.size(), data_ + head_ + removed_, tail_);
    return adopt(array_, revision_, buffer, data, new_length_);
  }

  Array* array_;
  Revision<Array> revision_;
  Value* data_;
  size_t length_;
  Values values_;
  size_t start_;
  size_t head_;
  size_t removed_;
  size_t tail_;
  size_t new_length_;
};

}  // namespace

Array* new_array(size_t capacity) { return allocate_with_capacity(capacity); }

Array* new_array(Values elements) {
  // The Array is young unless it got a buffer, and then it is logged already: no barrier is needed.
  Array* array = allocate_with_capacity(elements.size());
  move_values(array->data, elements.data(), elements.size());
  array->length = elements.size();
  return array;
}

Value allocate_array(Module* klass) {
  uint32_t shape_id = klass == classes.array ? shapes::array : bare_shape_id(klass);
  Array* array = allocate_inline(blank_capacity);
  array->shape_id = shape_id;
  return array;
}

Status check_array_size(size_t size) {
  constexpr size_t always_available = 1 << 16;
  if (size <= always_available) return success;
  if (size > INT64_MAX / sizeof(Value)) return raise(classes.argument_error, "array size too big");
  if (size > Array::max_size || !heap::can_allocate(size * sizeof(Value))) return raise_no_memory();
  return success;
}

void Array::reserve(size_t size) {
  while (size > capacity) {
    Revision revision(this);
    Values all = elements();
    ValueBuffer* buffer = new_value_buffer(std::max(size, all.size()));
    move_values(buffer->slots(), all.data(), all.size());
    if (adopt(this, revision, buffer, buffer->slots(), all.size())) return;
  }
}

void Array::splice(size_t start, size_t count, Values values) {
  if (start == 0 && count == 0 && values.size() == 1 && unshift_in_place(this, values[0])) return;
  if (barrier == 0 && splice_in_place(this, start, count, values)) return;
  if (start != at_end && overlap(values, elements())) values = new_array(values)->elements();
  while (!Splice(this, start, count, values).run()) continue;
}

void Array::append(Values values) { splice(at_end, 0, values); }

void Array::store_slowly(size_t index, Value value) {
  if (index == length && !is_shared()) return push(value);
  splice(index, 1, {&value, 1});
}

void Array::push_slowly(Value value) {
  if (is_shared()) return append({&value, 1});
  reserve(grown_capacity(length));
  push(value);
}

void Array::resize(size_t size) { splice(size, SIZE_MAX, {}); }

Value Array::pop() {
  WriteLock lock(this);
  if (length == 0) return Value::nil();
  return std::exchange(data[--length], Value::nil());
}

Value Array::shift() {
  WriteLock lock(this);
  if (length == 0) return Value::nil();
  Value first = data[0];
  if (--length == 0 || is_inline(this, data)) {
    move_values(data, data + 1, length);
    data[length] = Value::nil();
  } else {
    *data++ = Value::nil();
    capacity--;
  }
  return first;
}

void Array::fill(size_t start, size_t count, Value value) {
  size_t end = start + count;
  if (end > capacity) reserve(length == 0 ? end : std::max(end, grown_capacity(length)));
  if (is_shared() || (barrier != 0 && value.is_cell())) {
    for (size_t index = start; index < end; index++) store(index, value);
    return;
  }
  if (start > length) clear_values(data + length, start - length);
  fill_values(data + start, count, value);
  length = std::max(length, end);
}

void Array::reverse() {
  if (barrier == 0 || (!is_shared() && is_inline(this, data))) return std::reverse(data, data + length);
  // The barrier must see where each element goes.
  Array* copy = new_array(elements());
  std::reverse(copy->data, copy->data + copy->length);
  splice(0, SIZE_MAX, copy->elements());
}

}  // namespace shinku
