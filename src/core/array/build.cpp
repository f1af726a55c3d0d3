// Making Arrays: from nothing, and out of others.
#include "core/array/array.h"
#include "runtime/calls/inlined_builtin.h"
#include "runtime/values/hash.h"
#include "runtime/values/string.h"

namespace shinku {

static Value literal(Module* klass, Rest elements) {
  auto* array = TRY(allocate_instance(klass)).as<Array>();
  array->append(elements);
  return array;
}

static Value try_convert_to_array(Value, Value object) { return Value::cell_or_nil(TRY(try_coerce_to_array(object))); }

// All of Array#initialize but the yielding. Returns how many elements the block has to give.
// For an empty Array, and arguments that call for no warning. It gives how many elements the block is to make.
static Value initialize_with_size(Mutable<Array> self, int64_t count, Value value, Value has_block) {
  if (has_block.is_truthy()) {
    self->reserve(count);
    return Value::fixnum(count);
  }
  self->fill(0, count, value.is_undefined() ? Value::nil() : value);
  return Value::fixnum(0);
}

static Value initialize_plainly(Mutable<Array> self, Fixnum count, Value value, Value has_block) {
  bool is_plain = static_cast<size_t>(count) < heap::least_checked_words && self->size() == 0 &&
                  (value.is_undefined() || !has_block.is_truthy());
  return is_plain ? initialize_with_size(self, count, value, has_block) : Value::undefined();
}

static Value array_initialize(Mutable<Array> self, Value size, Value value, Value has_block) {
  if (!size.is_fixnum() && !size.is_undefined() && value.is_undefined()) {
    if (Array* other = TRY(try_coerce_to_array(size))) {
      TRY(check_mutable(self.value()));
      self->replace(other);
      return Value::fixnum(0);
    }
  }
  int64_t count = size.is_undefined() ? 0 : TRY(coerce_to_int(size));
  if (count < 0) return raise(classes.argument_error, "negative array size");
  TRY(check_array_size(count));
  if (self->size() != 0) self->resize(0);
  if (has_block.is_truthy()) {
    if (size.is_undefined()) TRY(warn(WarningLevel::verbose, {"given block not used"}));
    if (!value.is_undefined()) TRY(warn(WarningLevel::always, {"block supersedes default value argument"}));
  }
  return initialize_with_size(self, count, value, has_block);
}

// The capacity is only a hint, since a block may break long before it is used up.
static Value array_with_capacity(Value capacity) {
  constexpr int64_t largest_hint = 1 << 22;
  return new_array(capacity.is_fixnum() ? std::min(std::max<int64_t>(capacity.as_fixnum(), 0), largest_hint) : 0);
}

static Value array_check_size(ToInt size) {
  TRY(check_array_size(size));
  return Value::nil();
}

static Value array_copy(Array* array) { return new_array(array->elements()); }

static Value plus(Array* self, ToAry other) {
  size_t size = self->size() + other->size();
  TRY(check_array_size(size));
  Array* result = new_array(size);
  result->append(self->elements());
  result->append(other->elements());
  return result;
}

static Value times(Array* self, Value argument) {
  if (!argument.is_fixnum()) {
    if (String* separator = TRY(try_coerce_to_string(argument))) return join_array(self, separator);
  }
  int64_t count = TRY(coerce_to_int(argument));
  if (count < 0) return raise(classes.argument_error, "negative argument");
  Values all = self->elements();
  if (all.empty()) return new_array();
  if (static_cast<size_t>(count) > INT64_MAX / sizeof(Value) / all.size()) {
    return raise(classes.argument_error, "argument too big");
  }
  size_t size = all.size() * count;
  TRY(check_array_size(size));
  Array* result = new_array(size);
  result->append(clipped(all, 0, size));
  while (result->size() < size) result->append(clipped(result->elements(), 0, size - result->size()));
  return result;
}

static Value transpose(Array* self) {
  Array* columns = new_array();
  for (size_t row_index = 0; row_index < self->size(); row_index++) {
    Array* row = TRY(coerce_to_array(self->at(row_index)));
    if (row_index == 0) {
      for (size_t index = 0; index < row->size(); index++) columns->push(new_array(self->size()));
    } else if (row->size() != columns->size()) {
      return raise(classes.index_error, "element size differs (", row->size(), " should be ", columns->size(), ")");
    }
    for (size_t index = 0; index < columns->size(); index++) columns->at(index).as<Array>()->push(row->at(index));
  }
  return columns;
}

// Null if nothing is nested. It keeps its own stack, so that depth is no limit.
static Result<Array*> flattened(Array* array, int64_t depth) {
  // A cycle goes deeper than this, so shallow Arrays need no table.
  constexpr size_t unchecked_depth = 16;
  Array* result = new_array(array->size());
  Array* suspended = nullptr;  // Pairs of an Array and the index at which it goes on.
  Hash* open = nullptr;
  size_t index = 0;
  int64_t level = 0;
  while (index < array->size() || level > 0) {
    if (index >= array->size()) {
      if (open) open->remove_identical(array);
      index = suspended->pop().as_fixnum();
      array = suspended->pop().as<Array>();
      level--;
      continue;
    }
    Value element = array->at(index++);
    Array* nested = level == depth ? nullptr : TRY(try_coerce_to_array(element));
    if (!nested) {
      if (result->size() == result->capacity) TRY(check_array_size(result->size() + 1));
      result->push(element);
      continue;
    }
    if (!suspended) suspended = new_array(4);
    suspended->push(array);
    suspended->push(Value::fixnum(index));
    array = nested;
    index = 0;
    if (static_cast<size_t>(++level) > unchecked_depth && depth < 0) {
      if (!open) open = new_identity_hash();
      if (!TRY(open->add(array, array))) return raise(classes.argument_error, "tried to flatten recursive array");
    }
    TRY(poll());
  }
  return suspended ? result : nullptr;
}

static Result<Array*> flattened(Array* array, Optional<Value> depth) {
  return flattened(array, !depth || depth->is_nil() ? -1 : TRY(coerce_to_int(*depth)));
}

static Value flatten(Array* self, Optional<Value> depth) {
  Array* result = TRY(flattened(self, depth));
  return result ? result : new_array(self->elements());
}

static Value flatten_bang(Mutable<Array> self, Optional<Value> depth) {
  Array* result = TRY(flattened(self, depth));
  if (!result) return Value::nil();
  TRY(check_mutable(self.value()));
  self->splice(0, SIZE_MAX, result->elements());
  return self.value();
}

static Value array_try_convert(Value object) { return try_convert_to_array(object, object); }

BUILTINS {
  Module* array = classes.array;
  set_allocator(array, allocate_array);
  define_singleton_method(array, "[]", literal);
  define_singleton_method(array, "try_convert", try_convert_to_array);
  define_method(array, "+", plus);
  define_method(array, "*", times);
  define_method(array, "transpose", transpose);
  define_method(array, "flatten", flatten);
  define_method(array, "flatten!", flatten_bang);
  define_primitive("array_initialize", inlined<array_initialize>(),
                   {.leaf = writes(initialize_plainly).or_declines(), .result = types::fixnum});
  define_primitive("array_with_capacity", inlined<array_with_capacity>(),
                   {.leaf = reads(array_with_capacity), .result = types::array});
  define_primitive("array_check_size", array_check_size);
  define_primitive("array_copy", array_copy);
  define_primitive("array_flatten", flatten);
  define_primitive("array_try_convert", array_try_convert);
}

}  // namespace shinku
