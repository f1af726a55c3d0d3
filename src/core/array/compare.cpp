// Comparing Arrays, and finding elements by ==. Any comparison may run Ruby that resizes the Array.
#include <algorithm>
#include <cstring>

#include "core/array/array.h"
#include "core/array/equality.h"
#include "runtime/calls/block.h"
#include "runtime/modules/call_record.h"
#include "runtime/values/hash.h"
#include "runtime/values/hash_key.h"

namespace shinku {

namespace {}  // namespace

template <class Equal>
static Value same_elements(Array* self, Array* other, Symbol name, Equal equal) {
  Values left = self->elements();
  Values right = other->elements();
  if (left.size() != right.size()) return Value::boolean(false);
  if (left.data() == right.data() || std::memcmp(left.data(), right.data(), left.size_bytes()) == 0)
    return Value::boolean(true);
  TRY(check_stack());
  RecursionGuard guard(name, self, other);
  if (guard.is_recursive()) return Value::boolean(true);
  for (size_t index = 0; index < self->size(); index++) {
    if (!TRY(equal(self->at(index), other->at(index)))) return Value::boolean(false);
  }
  return Value::boolean(self->size() == other->size());
}

static Value equals(Array* self, Value other) {
  if (other == self) return Value::boolean(true);
  if (other.is<Array>()) return same_elements(self, other.as<Array>(), "=="_sym, Equality());
  return Value::boolean(TRY(responds_to(other, "to_ary"_sym)) && TRY(values_equal(other, self)));
}

static Value is_eql(Array* self, Value other) {
  if (other == self || !other.is<Array>()) return Value::boolean(other == self);
  return same_elements(self, other.as<Array>(), "eql?"_sym, values_eql);
}

static Value hash(Array* self) {
  return guarded_hash(self, [self] { return hash_elements(self); });
}

static Value compare(Array* self, Value argument) {
  Array* other = TRY(try_coerce_to_array(argument));
  if (!other) return Value::nil();
  TRY(check_stack());
  RecursionGuard guard("<=>"_sym, self, other);
  if (self != other && !guard.is_recursive()) {
    Ordering ordering;
    for (size_t index = 0; index < self->size() && index < other->size(); index++) {
      Value result = TRY(ordering.spaceship(self->at(index), other->at(index)));
      if (result != Value::fixnum(0)) return result;
    }
  }
  return Value::fixnum((self->size() > other->size()) - (self->size() < other->size()));
}

static Value array_index(Array* self, Value target) {
  Equality equal;
  for (size_t index = 0; index < self->size(); index++) {
    if (TRY(equal(self->at(index), target))) return Value::fixnum(index);
  }
  return Value::nil();
}

static Value array_rindex(Array* self, Value target) {
  Equality equal;
  for (size_t index = self->size(); index-- > 0; index = std::min(index, self->size())) {
    if (TRY(equal(self->at(index), target))) return Value::fixnum(index);
  }
  return Value::nil();
}

static Value array_count(Array* self, Value target) {
  int64_t count = 0;
  Equality equal;
  for (size_t index = 0; index < self->size(); index++) count += TRY(equal(self->at(index), target));
  return Value::fixnum(count);
}

static Value includes(Array* self, Value target) { return Value::boolean(!TRY(array_index(self, target)).is_nil()); }

template <size_t Position>
static Value associated(Array* self, Value target) {
  Equality equal;
  for (size_t index = 0; index < self->size(); index++) {
    Array* entry = TRY(try_coerce_to_array(self->at(index)));
    if (entry && entry->size() > Position && TRY(equal(entry->at(Position), target))) return entry;
  }
  return Value::nil();
}

// The last element that it removed, or undefined.
static Value remove_equal(Array* self, Value target) {
  Value found = Value::undefined();
  size_t kept = 0;
  Equality equal;
  for (size_t index = 0; index < self->size(); index++) {
    Value element = self->at(index);
    if (TRY(equal(element, target))) {
      found = element;
    } else if (kept++ != index) {
      TRY(check_mutable(self));
      self->store(kept - 1, element);
    }
  }
  if (found.is_undefined()) return found;
  TRY(check_mutable(self));
  if (kept < self->size()) self->resize(kept);
  return found;
}

static Value delete_all(Array* self, Value target, Block* block) {
  Value found = TRY(remove_equal(self, target));
  if (!found.is_undefined()) return found;
  return block ? yield(block, target) : Value::nil();
}

BUILTINS {
  Module* array = classes.array;
  define_method(array, "==", equals, {Intrinsic::collection_equal});
  define_method(array, "eql?", is_eql);
  define_method(array, "hash", hash);
  define_method(array, "<=>", compare);
  define_method(array, "include?", includes);
  define_method(array, "assoc", associated<0>);
  define_method(array, "rassoc", associated<1>);
  define_method(array, "delete", delete_all);
  define_primitive("array_index", array_index);
  define_primitive("array_rindex", array_rindex);
  define_primitive("array_count", array_count);
}

}  // namespace shinku
