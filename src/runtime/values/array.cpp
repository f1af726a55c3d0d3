// Array storage. What the collector relies on:
// - `data` is the first inline slot, or lies strictly inside a buffer that no other Array uses unless it is borrowed.
// - A buffer is allocated after its Array, so it is never the older of the two and the Array's barrier covers it.
//   That does not hold for a borrowed buffer, which nothing is stored into.
#include "runtime/values/array.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "heap/collector.h"
#include "runtime/errors/errors.h"
#include "runtime/modules/module.h"
#include "runtime/modules/watchpoint.h"
#include "runtime/parallel/runtime_lock.h"

namespace shinku {
namespace {

constexpr size_t min_inline_capacity = 1;
constexpr size_t blank_capacity = 3;  // For `Array.new` and `dup`, which allocate before they know the size.
constexpr size_t at_end = SIZE_MAX;
constexpr size_t least_shrunk_capacity = 2048;
constexpr size_t most_room_per_element = 8;
// Taking elements one by one, it looks this often.
constexpr size_t steps_between_shrinks = 256;

[[gnu::always_inline]] inline Array* allocate_inline(size_t capacity) {
  capacity = Array::inline_capacity_for(capacity);
  auto* array = allocate_shaped<Array>(CellType::array, shapes::array, sizeof(Array) + capacity * sizeof(Value));
  array->data = array->inline_slots();
  array->capacity = capacity;
  return array;
}

bool is_inline(Array* array, const Value* data) { return data == array->inline_slots(); }

bool is_borrowed(const Array* array) { return array->has(Array::borrowed_flag); }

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

// A few take the same steps whatever their count, which is hard to predict. More go two at a time.
void fill_values(Value* slots, size_t count, Value value) {
  if (count - 1 < Array::max_inline_capacity) {
#pragma GCC unroll 16
    for (size_t index = 0; index < Array::max_inline_capacity; index++) slots[std::min(index, count - 1)] = value;
    return;
  }
  const Value pair[] = {value, value};
  for (size_t index = 0; index + 2 <= count; index += 2) std::memcpy(slots + index, pair, sizeof pair);
  if (count % 2 != 0) slots[count - 1] = value;
}

void clear_values(Value* slots, size_t count) { fill_values(slots, count, Value::nil()); }

size_t grown_capacity(size_t size) { return std::max<size_t>(size < (1 << 17) ? size * 2 : size + size / 2, 8); }

size_t room_before(Array* array, Value* data) {
  return is_inline(array, data) ? 0 : data - static_cast<ValueBuffer*>(heap::cell_containing(data))->slots();
}

// After the barrier. The elements lie in a buffer.
[[gnu::always_inline]] inline void publish(Array* array, Values elements, size_t capacity, bool borrows) {
  Value* old_data = array->data;
  size_t old_length = array->length;
  array->data = const_cast<Value*>(elements.data());
  array->length = elements.size();
  array->capacity = std::min(capacity, Array::max_size);
  array->set_flag(Array::borrowed_flag, borrows);
  if (is_inline(array, old_data)) clear_values(old_data, old_length);
}

void release_buffer(Array* array) {
  array->length = 0;
  array->capacity = min_inline_capacity;
  array->data = array->inline_slots();
  array->set_flag(Array::borrowed_flag, false);
}

// Keeps these of its borrowed elements.
void narrow(Array* array, size_t start, size_t count) {
  if (count == 0) {
    release_buffer(array);
  } else {
    publish(array, {array->data + start, count}, count, true);
  }
}

// A buffer that the Array is about to take. Nothing may be allocated until then.
[[gnu::always_inline]] inline ValueBuffer* new_buffer_for(Array* array, size_t capacity, size_t filled) {
  ValueBuffer* buffer = new_value_buffer_to_fill(capacity, filled);
  heap::write_barrier(array, Value(buffer).bits());
  return buffer;
}

void move_to_buffer(Array* array, size_t capacity) {
  ValueBuffer* buffer = new_buffer_for(array, std::max(capacity, array->length), array->length);
  move_values(buffer->slots(), array->data, array->length);
  publish(array, {buffer->slots(), array->length}, buffer->capacity, false);
}

// Gives back a large buffer that is mostly empty.
[[gnu::noinline]] void shrink_if_sparse(Array* array) {
  if (is_inline(array, array->data)) return;
  size_t room = static_cast<ValueBuffer*>(heap::cell_containing(array->data))->capacity;
  if (room >= least_shrunk_capacity && array->length < room / most_room_per_element)
    move_to_buffer(array, grown_capacity(array->length));
}

// A small part would keep a large buffer alive.
bool is_worth_borrowing(size_t count, size_t whole) {
  return count >= Array::least_borrowed_size && count >= whole / 8;
}

// Makes sure that the elements stay as they are, so that another Array may point at them. Several readers may do it at
// once, to the same effect.
void lend(Array* array) {
  if (Watchpoint* watchpoint = no_borrowing_watchpoint(); watchpoint->is_valid()) watchpoint->fire();
  if (is_borrowed(array)) return;
  // What was stored has been logged under the Array, which may now let go of the buffer.
  Cell* buffer = heap::cell_containing(array->data);
  heap::write_barrier(buffer, Value(buffer).bits());
  __atomic_store_n(&array->capacity, array->length, __ATOMIC_RELAXED);
  array->add_flag_as_reader(Array::borrowed_flag);
}

[[gnu::noinline]] Array* allocate_with_buffer(size_t capacity, size_t filled) {
  Array* array = allocate_inline(min_inline_capacity);
  ValueBuffer* buffer = new_buffer_for(array, capacity, filled);
  publish(array, {buffer->slots(), 0}, buffer->capacity, false);
  return array;
}

// The caller must fill so many slots before it allocates again.
[[gnu::always_inline]] inline Array* allocate_with_capacity(size_t capacity, size_t filled) {
  return capacity <= Array::max_inline_capacity ? allocate_inline(capacity) : allocate_with_buffer(capacity, filled);
}

bool overlap(Values first, Values second) {
  return first.data() < second.data() + second.size() && second.data() < first.data() + first.size();
}

// The common case, for an Array that needs no barrier: there is room, and few elements follow. False if it is not that.
[[gnu::always_inline]] inline bool splice_in_place(Array* array, size_t start, size_t count, Values values) {
  constexpr size_t longest_tail = 16;
  size_t length = array->length;
  if (start == at_end) start = length;
  if (start > length || is_borrowed(array) || overlap(values, {array->data, length})) return false;
  size_t removed = std::min(count, length - start);
  size_t tail = length - start - removed;
  size_t new_length = length - removed + values.size();
  if (new_length - 1 >= array->capacity || tail > longest_tail || removed >= steps_between_shrinks) return false;
  Value* place = array->data + start;
  if (values.size() != removed) move_values(place + values.size(), place + removed, tail);
  move_values(place, values.data(), values.size());
  if (new_length < length) clear_values(array->data + new_length, length - new_length);
  array->length = new_length;
  return true;
}

// The same for a lone element at the front.
[[gnu::always_inline]] inline bool unshift_in_place(Array* array, Value value) {
  if (is_borrowed(array) || array->capacity == Array::max_size) return false;
  if (room_before(array, array->data) == 0) return false;
  heap::write_barrier(array, value.bits(), array->data - 1);
  *--array->data = value;
  array->length++;
  array->capacity++;
  return true;
}

// Replaces `removed` elements at `start`. The ways of doing so go from the cheapest to the dearest.
class Splice {
 public:
  Splice(Array* array, size_t start, size_t count, Values values)
      : array_(array), data_(array->data), length_(array->length), values_(values) {
    start_ = start == at_end ? length_ : start;
    head_ = std::min(start_, length_);
    removed_ = std::min(count, length_ - head_);
    tail_ = length_ - head_ - removed_;
    new_length_ = start_ + values.size() + tail_;
  }

  void run() {
    if (is_borrowed(array_)) return trims() ? trim() : reallocate();
    if (new_length_ == 0 && array_->capacity > largest_idle_capacity) return trim();
    if (array_->capacity >= least_shrunk_capacity &&
        new_length_ < std::min<size_t>(length_, array_->capacity / most_room_per_element))
      return reallocate();
    if (start_ < tail_ && values_.size() != removed_ && can_move_head()) return move_head();
    // Moving a long tail for each new first element would make a deque quadratic.
    bool needs_room_in_front = start_ == 0 && new_length_ > length_ && tail_ > largest_idle_capacity;
    return new_length_ <= array_->capacity && !needs_room_in_front ? move_tail() : reallocate();
  }

 private:
  static constexpr size_t largest_idle_capacity = 64;

  [[nodiscard]] bool trims() const { return new_length_ == head_ + tail_ && (head_ == 0 || tail_ == 0); }

  void trim() { narrow(array_, tail_ == 0 ? 0 : removed_, new_length_); }

  bool can_move_head() {
    if (is_inline(array_, data_)) return false;
    return new_length_ < length_ || room_before(array_, data_) >= new_length_ - length_;
  }

  void move_head() {
    Value* new_data = data_ + length_ - new_length_;
    heap::write_barrier(array_, new_data, head_);
    heap::write_barrier(array_, new_data + start_, values_.size());
    move_values(new_data, data_, head_);
    move_values(new_data + start_, values_.data(), values_.size());
    if (new_data > data_) clear_values(data_, new_data - data_);
    array_->capacity = std::min<size_t>(array_->capacity + new_length_ - length_, Array::max_size);
    array_->data = new_data;
    array_->length = new_length_;
  }

  void move_tail() {
    Value* tail = data_ + head_ + removed_;
    Value* new_tail = data_ + start_ + values_.size();
    size_t moved = tail == new_tail ? 0 : tail_;
    heap::write_barrier(array_, new_tail, moved);
    heap::write_barrier(array_, data_ + start_, values_.size());
    move_values(new_tail, tail, moved);
    clear_values(data_ + head_, start_ - head_);
    move_values(data_ + start_, values_.data(), values_.size());
    if (new_length_ < length_) clear_values(data_ + new_length_, length_ - new_length_);
    array_->length = new_length_;
  }

  void reallocate() {
    bool grows = new_length_ > length_;
    // A copy that a write has forced is seldom about to double.
    size_t wanted = is_borrowed(array_) ? length_ + length_ / 16 : grown_capacity(length_);
    size_t capacity = grows ? std::max(new_length_, wanted) : new_length_;
    // What grows at the front keeps room on both sides.
    bool is_centred = grows && start_ < tail_;
    ValueBuffer* buffer = new_buffer_for(array_, capacity, new_length_);
    size_t room = is_centred ? (buffer->capacity - new_length_) / 2 : 0;
    Value* data = buffer->slots() + room;

    clear_values(buffer->slots(), std::min(room, new_length_));
    move_values(data, data_, head_);
    clear_values(data + head_, start_ - head_);
    move_values(data + start_, values_.data(), values_.size());
    move_values(data + start_ + values_.size(), data_ + head_ + removed_, tail_);
    publish(array_, {data, new_length_}, buffer->capacity - room, false);
  }

  Array* array_;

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

Array* new_array(size_t capacity) { return allocate_with_capacity(capacity, 0); }

Array* new_array(Values elements) {
  // The Array is young unless it got a buffer, and then it is logged already: no barrier is needed.
  Array* array = allocate_with_capacity(elements.size(), elements.size());
  move_values(array->data, elements.data(), elements.size());
  array->length = elements.size();
  return array;
}

Array* new_filled_array(size_t count, Value value) {
  Array* array = allocate_with_capacity(count, count);
  fill_values(array->data, count, value);
  array->length = count;
  return array;
}

Array* copy_array(Array* array, size_t start, size_t count) {
  Values all = array->elements();
  Values part = clipped(all, start, count);
  if (!is_worth_borrowing(part.size(), all.size())) return new_array(part);
  Array* copy = new_array();
  copy->replace(array, start, count);
  return copy;
}

Watchpoint* no_borrowing_watchpoint() {
  static Watchpoint* watchpoint;
  return made_once(watchpoint, new_watchpoint);
}

Value allocate_array(Module* klass) {
  uint32_t shape_id = klass == classes.array ? shapes::array : bare_shape_id(klass);
  Array* array = allocate_inline(blank_capacity);
  change_shape(array, shape_id);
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
  claim(this, Access::write);
  if (size > capacity) move_to_buffer(this, size);
}

void Array::own_elements() {
  claim(this, Access::write);
  if (is_borrowed(this)) move_to_buffer(this, 0);
}

void Array::splice(size_t start, size_t count, Values values) {
  claim(this, Access::write);
  if (start == 0 && count == 0 && values.size() == 1 && unshift_in_place(this, values[0])) return;
  if (count == values.size() && count <= length && start <= length - count && !is_borrowed(this)) {
    heap::write_barrier(this, data + start, count);
    return move_values(data + start, values.data(), count);
  }
  if (!needs_barrier() && splice_in_place(this, start, count, values)) return;
  if (start != at_end && overlap(values, {data, length})) values = new_array(values)->elements();
  Splice(this, start, count, values).run();
}

void Array::replace(Array* other, size_t start, size_t count) {
  claim(this, Access::write);
  Values all = other->elements();
  Values part = clipped(all, start, count);
  if (!is_worth_borrowing(part.size(), all.size())) return splice(0, SIZE_MAX, part);
  lend(other);
  if (needs_barrier()) heap::write_barrier(this, Value(heap::cell_containing(part.data())).bits());
  publish(this, part, part.size(), true);
}

void Array::append(Values values) { splice(at_end, 0, values); }

void Array::store_slowly(size_t index, Value value) {
  claim(this, Access::write);
  if (index == length) return push(value);
  splice(index, 1, {&value, 1});
}

void Array::push_slowly(Value value) {
  claim(this, Access::write);
  if (length == capacity) reserve(grown_capacity(length));
  heap::write_barrier(this, value.bits(), data + length);
  data[length++] = value;
}

void Array::resize(size_t size) { splice(size, SIZE_MAX, {}); }

Value Array::pop() {
  claim(this, Access::write);
  if (length == 0) return Value::nil();
  if (length % steps_between_shrinks == 0) shrink_if_sparse(this);
  if (!is_borrowed(this)) return std::exchange(data[--length], Value::nil());
  Value last = data[length - 1];
  narrow(this, 0, length - 1);
  return last;
}

Value Array::shift() {
  claim(this, Access::write);
  if (length == 0) return Value::nil();
  if (length % steps_between_shrinks == 0) shrink_if_sparse(this);
  Value first = data[0];
  if (is_borrowed(this)) {
    narrow(this, 1, length - 1);
  } else if (--length == 0 || is_inline(this, data)) {
    move_values(data, data + 1, length);
    data[length] = Value::nil();
  } else {
    *data++ = Value::nil();
    capacity--;
  }
  return first;
}

void Array::fill(size_t start, size_t count, Value value) {
  claim(this, Access::write);
  size_t end = start + count;
  if (end > capacity) reserve(length == 0 ? end : std::max(end, grown_capacity(length)));
  own_elements();
  if (needs_barrier() && value.is_cell()) {
    for (size_t index = start; index < end; index++) store(index, value);
    return;
  }
  if (start > length) clear_values(data + length, start - length);
  fill_values(data + start, count, value);
  length = std::max(length, end);
}

// The barrier must see where each cell goes, in a buffer that it watches.
template <class Reorder>
[[gnu::always_inline]] static inline void reorder_elements(Array* array, Reorder reorder) {
  array->own_elements();
  bool is_watched = array->needs_barrier() && !is_inline(array, array->data) &&
                    std::ranges::any_of(array->elements(), &Value::is_cell);
  Array* reordered = is_watched ? new_array(array->elements()) : array;
  reorder(std::span(reordered->data, reordered->length));
  if (is_watched) array->splice(0, SIZE_MAX, reordered->elements());
}

void Array::reverse() {
  reorder_elements(this, [](std::span<Value> all) {
    using Pair [[gnu::vector_size(2 * sizeof(Value))]] = uint64_t;
    auto swapped = [](const Value* values) {
      Pair pair;
      std::memcpy(&pair, values, sizeof pair);
      return Pair{pair[1], pair[0]};
    };
    for (; all.size() >= 4; all = all.subspan(2, all.size() - 4)) {
      Value* back = all.last(2).data();
      const Pair pairs[] = {swapped(back), swapped(all.data())};
      std::memcpy(static_cast<void*>(all.data()), &pairs[0], sizeof(Pair));
      std::memcpy(static_cast<void*>(back), &pairs[1], sizeof(Pair));
    }
    std::ranges::reverse(all);
  });
}

void Array::rotate(size_t split) {
  reorder_elements(this, [split](std::span<Value> all) {
    Value room[64];
    if (split > std::size(room))
      return static_cast<void>(std::rotate(all.data(), &all[split], all.data() + all.size()));
    move_values(room, all.data(), split);
    move_values(all.data(), all.data() + split, all.size() - split);
    move_values(all.data() + all.size() - split, room, split);
  });
}

}  // namespace shinku
