// Adding, removing and replacing an Array's elements by position.
#include <algorithm>

#include "core/array/array.h"
#include "runtime/calls/block.h"
#include "runtime/calls/inlined_builtin.h"
#include "runtime/values/integer.h"

namespace shinku {

static constexpr int64_t largest_index = INT64_MAX / sizeof(Value);

static Status check_growth(Array* array, size_t added) {
  size_t size = array->size() + added;
  return size > array->capacity ? check_array_size(size) : success;
}

// Counts a negative index from the end. The Array may then grow to reach it.
static Result<size_t> writable_index(Array* array, int64_t index) {
  auto size = static_cast<int64_t>(array->size());
  if (index < -size) return raise(classes.index_error, "index ", index, " too small for array; minimum: ", -size);
  if (index >= largest_index) return raise(classes.index_error, "index ", index, " too big");
  if (index >= array->capacity) TRY(check_array_size(index + 1));
  return index < 0 ? index + size : index;
}

static Status splice(Array* array, int64_t start, int64_t count, Values values) {
  TRY(check_mutable(array));
  if (count < 0) return raise(classes.index_error, "negative length (", count, ")");
  size_t index = TRY(writable_index(array, start));
  TRY(check_growth(array, values.size()));
  array->splice(index, count, values);
  return success;
}

static Value store(Mutable<Array> self, ToInt index, Value value) {
  self->store(TRY(writable_index(self, index)), value);
  return value;
}

// Whether splicing needs none of those checks.
static bool is_plain_splice(Array* array, int64_t start, int64_t count, size_t added) {
  return static_cast<size_t>(start) <= array->size() && count >= 0 && array->size() + added < heap::least_checked_words;
}

static Value replace_part_plainly(Mutable<Array> self, Fixnum start, Fixnum count, Array* replacement) {
  if (!is_plain_splice(self, start, count, replacement->size())) return Value::undefined();
  self->splice(start, count, replacement->elements());
  return replacement;
}

[[gnu::always_inline]] static inline Value replace_part(Array* self, int64_t start, int64_t count, Value value) {
  Array* replacement = value.is<Array>() ? value.as<Array>() : TRY(try_coerce_to_array(value));
  Values values = replacement ? replacement->elements() : Values(&value, 1);
  if (needs_closer_check(self) || !is_plain_splice(self, start, count, values.size())) {
    TRY(splice(self, start, count, values));
  } else {
    self->splice(start, count, values);
  }
  return value;
}

static Value assign(Mutable<Array> self, Value index, Value second, Optional<Value> third) {
  if (third) {
    int64_t start = TRY(coerce_to_int(index));
    return replace_part(self, start, TRY(coerce_to_int(second)), *third);
  }
  if (Range* range = TRY(try_coerce_to_range(index))) {
    auto [start, count] = TRY(checked_extent_of(range, self->size()));
    return replace_part(self, start, count, second);
  }
  int64_t position = TRY(coerce_to_int(index));
  TRY(check_mutable(self.value()));
  return store(self, {position}, second);
}

static Value push_one(Mutable<Array> self, Value value) {
  TRY(check_growth(self, 1));
  self->push(value);
  return self.value();
}

static Value push(Mutable<Array> self, Rest values) {
  if (values.size() == 1) return push_one(self, values[0]);
  TRY(check_growth(self, values.size()));
  self->append(values);
  return self.value();
}

static Value unshift(Mutable<Array> self, Rest values) {
  TRY(splice(self, 0, 0, values));
  return self.value();
}

static Value insert_one(Mutable<Array> self, Fixnum position, Value value) {
  int64_t start = position < 0 ? position + static_cast<int64_t>(self->size()) + 1 : position;
  if (!is_plain_splice(self, start, 0, 1)) return Value::undefined();
  self->splice(start, 0, {&value, 1});
  return self.value();
}

static Value insert(Mutable<Array> self, ToInt position, Rest values) {
  if (values.empty()) return self.value();
  if (position == -1) return push(self, values);
  int64_t ends = self->size() + 1;
  if (position < -ends) {
    return raise(classes.index_error, "index ", position.value, " too small for array; minimum: -", ends);
  }
  TRY(splice(self, position < 0 ? position + ends : position, 0, values));
  return self.value();
}

static Value concat(Mutable<Array> self, Rest others) {
  Array* added = others.size() == 1 ? TRY(coerce_to_array(others[0])) : new_array();
  if (others.size() > 1) {
    for (Value other : others) added->append(TRY(coerce_to_array(other))->elements());
  }
  TRY(check_mutable(self.value()));
  TRY(check_growth(self, added->size()));
  self->append(added->elements());
  return self.value();
}

// Removes the elements that `locate` finds in an Array of a given size, and returns them. nil if they lie outside.
template <class Locate>
static Value cut(Array* array, Locate locate) {
  Values all = array->elements();
  auto [start, count] = locate(static_cast<int64_t>(all.size()));
  if (count < 0 || static_cast<size_t>(start) > all.size()) return Value::nil();
  Array* removed = new_array(clipped(all, start, count));
  if (removed->size() > 0) array->splice(start, removed->size(), {});
  return removed;
}

static Value pop(Mutable<Array> self, Optional<ToInt> count) {
  if (!count) return self->pop();
  if (*count < 0) return raise(classes.argument_error, "negative array size");
  return cut(self, [=](int64_t size) { return Extent{std::max<int64_t>(size - *count, 0), *count}; });
}

static Value shift_one(Mutable<Array> self) { return self->shift(); }

static Value shift(Mutable<Array> self, Optional<ToInt> count) {
  if (!count) return shift_one(self);
  if (*count < 0) return raise(classes.argument_error, "negative array size");
  return cut(self, [=](int64_t) { return Extent{0, *count}; });
}

static Value delete_element(Mutable<Array> self, Fixnum position) {
  size_t index = position < 0 ? position + self->size() : position;
  if (index >= self->size()) return Value::nil();
  Value removed = self->at(index);
  self->splice(index, 1, {});
  return removed;
}

static Value delete_at(Array* self, ToInt position) {
  claim_unless_frozen(self);
  auto size = static_cast<int64_t>(self->size());
  if (position < -size || position >= size) return Value::nil();
  TRY(check_mutable(self));
  return delete_element({{self}}, {Value::fixnum(position)});
}

static Value slice_bang(Mutable<Array> self, Value index, Optional<Value> length) {
  if (!length) {
    Range* range = TRY(try_coerce_to_range(index));
    if (!range) return delete_at(self, {TRY(coerce_to_int(index))});
    Bounds bounds = TRY(bounds_of(range));
    TRY(check_mutable(self.value()));
    return cut(self, [=](int64_t size) { return bounds.within(size); });
  }
  int64_t start = TRY(coerce_to_int(index));
  int64_t count = TRY(coerce_to_int(*length));
  TRY(check_mutable(self.value()));
  return cut(self, [=](int64_t size) { return Extent{start < 0 ? start + size : start, count}; });
}

static Value replace(Mutable<Array> self, ToAry other) {
  if (self.pointer != other.pointer) self->replace(other);
  return self.value();
}

static Value clear(Mutable<Array> self) {
  self->resize(0);
  return self.value();
}

// The positions that fill's start and length stand for.
static Result<Extent> extent_to_fill(Array* array, Value start, Value length) {
  auto size = static_cast<int64_t>(array->size());
  Extent extent{};
  if (Range* range = length.is_nil() ? TRY(try_coerce_to_range(start)) : nullptr) {
    extent = TRY(checked_extent_of(range, size));
  } else {
    extent.start = start.is_nil() ? 0 : TRY(coerce_to_int(start));
    if (extent.start < 0) extent.start = std::max<int64_t>(extent.start + size, 0);
    extent.count = length.is_nil() ? size - extent.start : TRY(coerce_to_int(length));
  }
  TRY(check_mutable(array));
  if (extent.count < 0) return Extent{};
  if (extent.count > largest_index - extent.start) return raise(classes.argument_error, "argument too big");
  if (size_t end = extent.start + extent.count; end > array->capacity) TRY(check_array_size(end));
  return extent;
}

static Value fill(Array* self, Rest arguments, Block* block) {
  claim_unless_frozen(self);
  size_t leading = block ? 0 : 1;
  if (arguments.size() - leading > 2) return raise_arity(arguments.size(), leading, leading + 2);
  auto argument = [&](size_t index) { return index < arguments.size() ? arguments[index] : Value::nil(); };
  auto [start, count] = TRY(extent_to_fill(self, argument(leading), argument(leading + 1)));
  if (!block && count > 0) {
    self->fill(start, count, arguments[0]);
    return self;
  }
  if (static_cast<size_t>(start + count) > self->size()) self->resize(start + count);
  for (int64_t index = start; index < start + count; index++) {
    Value value = TRY(yield(block, Value::fixnum(index)));
    if (static_cast<size_t>(index) >= self->size()) break;
    TRY(check_mutable(self));
    self->store(index, value);
  }
  return self;
}

static Value reverse_bang(Mutable<Array> self) {
  self->reverse();
  return self.value();
}

static Value reverse(Array* self) {
  Array* copy = new_array(self->elements());
  copy->reverse();
  return copy;
}

// Where the first element of the rotated Array is now.
static size_t rotation_split(Values all, int64_t split) {
  if (static_cast<size_t>(split) < all.size()) return split;
  return all.empty() ? 0 : floor_modulo(split, static_cast<int64_t>(all.size()));
}

static Value rotate(Array* self, Optional<ToInt> count) {
  Values all = self->elements();
  size_t split = rotation_split(all, count ? count->value : 1);
  Array* result = new_array(all.size());
  result->append(all.subspan(split));
  result->append(all.first(split));
  return result;
}

static Value rotate_bang(Array* self, Optional<ToInt> count) {
  claim_unless_frozen(self);
  TRY(check_mutable(self));
  self->rotate(rotation_split(self->elements(), count ? count->value : 1));
  return self;
}

static Value rotate_by(Mutable<Array> self, Fixnum count) {
  self->rotate(rotation_split(self->elements(), count));
  return self.value();
}

static Value compact(Array* self) {
  Values all = self->elements();
  if (std::ranges::find(all, Value::nil()) == all.end()) return new_array(all);
  Array* result = new_array(all.size() - 1);
  for (Value element : all) {
    if (!element.is_nil()) result->push(element);
  }
  return result;
}

static Value compact_bang(Mutable<Array> self) {
  if (std::ranges::none_of(self->elements(), &Value::is_nil)) return Value::nil();
  self->splice(0, SIZE_MAX, compact(self).as<Array>()->elements());
  return self.value();
}

// Removes the elements from start up to end.
static Value array_remove(Mutable<Array> array, ToInt start, ToInt end) {
  if (start < end && static_cast<size_t>(start) < array->size()) array->splice(start, end - start, {});
  return array.value();
}

BUILTINS {
  Module* array = classes.array;
  for (const char* name : {"push", "append"}) define_method(array, name, inlined<push>(), {Intrinsic::array_push});
  for (const char* name : {"unshift", "prepend"}) define_method(array, name, unshift);
  define_method(array, "[]=", inlined<assign>(), {Intrinsic::array_store, writes(replace_part_plainly).or_declines()});
  define_method(array, "<<", inlined<push_one>(), {Intrinsic::array_push});
  define_method(array, "insert", insert, {.leaf = writes(insert_one).or_declines()});
  define_method(array, "concat", concat);
  define_method(array, "pop", inlined<pop>(), {Intrinsic::array_pop});
  define_method(array, "shift", inlined<shift>(), {.leaf = writes(shift_one)});
  define_method(array, "delete_at", delete_at, {.leaf = writes(delete_element)});
  define_method(array, "slice!", slice_bang);
  define_method(array, "replace", replace);
  define_private_method(array, "initialize_copy", replace);
  define_method(array, "clear", clear);
  define_method(array, "fill", fill);
  define_method(array, "reverse", reverse);
  define_method(array, "reverse!", reverse_bang);
  define_method(array, "rotate", rotate);
  define_method(array, "rotate!", inlined<rotate_bang>(), {.leaf = writes(rotate_by)});
  define_method(array, "compact", compact);
  define_method(array, "compact!", compact_bang);
  define_primitive("array_push", inlined<push_one>(), {Intrinsic::array_push});
  define_primitive("array_store", inlined<store>(), {Intrinsic::array_store});
  define_primitive("array_concat", concat);
  define_primitive("array_replace", replace);
  define_primitive("array_remove", array_remove);
  define_primitive("array_reverse", reverse_bang);
  define_primitive("array_shift", inlined<shift>());
}

}  // namespace shinku
