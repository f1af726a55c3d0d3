// Reading an Array's elements by position.
#include "core/array/array.h"
#include "runtime/calls/block.h"
#include "runtime/calls/inlined_builtin.h"
#include "runtime/values/hash.h"
#include "runtime/values/string.h"

namespace shinku {

Result<Range*> try_coerce_other_to_range(Value value) {
  if (value.is<String>() || is_kind_of(value, classes.enumerator)) return nullptr;
  Value begin = TRY(call_if_possible(value, "begin"_sym));
  Value end = begin.is_undefined() ? begin : TRY(call_if_possible(value, "end"_sym));
  Value exclude_end = end.is_undefined() ? end : TRY(call_if_possible(value, "exclude_end?"_sym));
  if (exclude_end.is_undefined()) return nullptr;
  auto* range = allocate_range(classes.range).as<Range>();
  range->begin.set(range, begin);
  range->end.set(range, end);
  range->exclude_end.set(range, Value::boolean(exclude_end.is_truthy()));
  return range;
}

Unwind raise_range_outside(Range* range) { return raise(classes.range_error, TRY(inspect(range)), " out of range"); }

Status append_values_at(Array* result, Array* array, Value selector) {
  Range* range = TRY(try_coerce_to_range(selector));
  if (!range) {
    result->push(element_at(array, TRY(coerce_to_int(selector))));
    return success;
  }
  auto [start, count] = TRY(checked_extent_of(range, array->size()));
  size_t size = result->size() + count;
  TRY(check_array_size(size));
  result->append(clipped(array->elements(), start, count));
  result->resize(size);
  return success;
}

Value dig_into(Value object, Values keys) {
  auto is_core = [&](Module* klass) {
    return dispatch_class_of(object) == klass && has_core_method(object, "dig"_sym);
  };
  for (; !keys.empty(); keys = keys.subspan(1)) {
    if (is_core(classes.hash)) {
      object = TRY(object.as<Hash>()->fetch_or_default(keys[0]));
    } else if (is_core(classes.array)) {
      object = element_at(object.as<Array>(), TRY(coerce_to_int(keys[0])));
    } else {
      break;
    }
  }
  if (keys.empty() || object.is_nil()) return object;
  TRY(check_stack());
  Value result = TRY(call_if_possible(object, "dig"_sym, keys));
  if (result.is_undefined()) return raise(classes.type_error, class_of(object), " does not have #dig method");
  return result;
}

static Value subsequence(Array* array, int64_t start, int64_t count) {
  if (start < 0 || count < 0 || static_cast<size_t>(start) > array->size()) return Value::nil();
  return copy_array(array, start, count);
}

[[gnu::noinline]] static Value slice_slowly(Array* self, Value index, Optional<Value> length) {
  if (length) {
    int64_t start = TRY(coerce_to_int(index));
    int64_t count = TRY(coerce_to_int(*length));
    return subsequence(self, start < 0 ? start + static_cast<int64_t>(self->size()) : start, count);
  }
  if (Range* range = TRY(try_coerce_to_range(index))) {
    auto [start, count] = TRY(extent_of(range, self->size()));
    return subsequence(self, start, count);
  }
  if (is_kind_of(index, classes.enumerator)) return call_primitive("array_slice_by_step"_sym, self, index);
  return element_at(self, TRY(coerce_to_int(index)));
}

static Value slice(Array* self, Value index, Optional<Value> length) {
  if (index.is_fixnum() && !length) return element_at(self, index.as_fixnum());
  return slice_slowly(self, index, length);
}

static Value at(Array* self, ToInt index) { return element_at(self, index); }
static Value size(Array* self) { return Value::fixnum(self->size()); }
static Value is_empty(Array* self) { return Value::boolean(self->size() == 0); }

static Value first(Array* self, Optional<ToInt> count) {
  if (!count) return self->at(0);
  if (*count < 0) return raise(classes.argument_error, "negative array size");
  return copy_array(self, 0, *count);
}

static Value last(Array* self, Optional<ToInt> count) {
  if (!count) return element_at(self, -1);
  if (*count < 0) return raise(classes.argument_error, "negative array size");
  size_t size = self->size();
  return copy_array(self, size - std::min<size_t>(*count, size), *count);
}

static Value take(Array* self, ToInt count) {
  if (count < 0) return raise(classes.argument_error, "attempt to take negative size");
  return copy_array(self, 0, count);
}

static Value drop(Array* self, ToInt count) {
  if (count < 0) return raise(classes.argument_error, "attempt to drop negative size");
  return copy_array(self, count);
}

static Value fetch(Array* self, Value position, Optional<Value> fallback, Block* block) {
  if (block && fallback) TRY(warn(WarningLevel::always, {"block supersedes default value argument"}));
  int64_t index = TRY(coerce_to_int(position));
  auto size = static_cast<int64_t>(self->size());
  if (index >= -size && index < size) return element_at(self, index);
  if (block) return yield(block, position);
  if (fallback) return *fallback;
  return raise(classes.index_error, "index ", index, " outside of array bounds: ", -size, "...", size);
}

static Value fetch_values(Array* self, Rest positions, Block* block) {
  Array* result = new_array(positions.size());
  for (Value position : positions) {
    Value slots[] = {self, position};
    result->push(TRY(send(self, "fetch"_sym, {slots, {1}}, block)));
  }
  return result;
}

static Value values_at(Array* self, Rest selectors) {
  Array* result = new_array(selectors.size());
  for (Value selector : selectors) TRY(append_values_at(result, self, selector));
  return result;
}

static Value dig(Array* self, ToInt index, Rest keys) { return dig_into(element_at(self, index), keys); }

static Value to_a(Array* self) { return class_of(self) == classes.array ? self : copy_array(self); }
static Value to_ary(Array* self) { return self; }

static Value array_slice(Array* array, ToInt start, ToInt count) { return copy_array(array, start, count); }

static Value try_range(Value value) { return Value::cell_or_nil(TRY(try_coerce_to_range(value))); }

BUILTINS {
  Module* array = classes.array;
  for (const char* name : {"[]", "slice"}) define_method(array, name, inlined<slice>(), {Intrinsic::array_at});
  for (const char* name : {"size", "length"}) define_method(array, name, inlined<size>(), {Intrinsic::size});
  for (const char* name : {"to_ary", "deconstruct"}) define_method(array, name, to_ary);
  define_method(array, "at", at, {Intrinsic::array_at});
  define_method(array, "empty?", inlined<is_empty>(), {Intrinsic::is_empty});
  define_method(array, "first", inlined<first>(), {Intrinsic::array_first});
  define_method(array, "last", inlined<last>(), {Intrinsic::array_last});
  define_method(array, "take", take);
  define_method(array, "drop", drop);
  define_method(array, "fetch", fetch);
  define_method(array, "fetch_values", fetch_values);
  define_method(array, "values_at", values_at);
  define_method(array, "dig", dig);
  define_method(array, "to_a", to_a);
  define_primitive("array_slice", array_slice);
  define_primitive("try_range", try_range);
}

}  // namespace shinku
