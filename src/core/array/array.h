// What the collections share: indexing, ordering, and the guards of their recursive methods.
#pragma once

#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/objects/recursion.h"
#include "runtime/values/array.h"

namespace shinku {

// nil outside the Array. A negative index counts from the end.
[[gnu::always_inline]] inline Value element_at(Array* array, int64_t index) {
  Values all = array->elements();
  size_t position = index < 0 ? index + all.size() : index;
  return position < all.size() ? all[position] : Value::nil();
}

// Where a Range lies in a sequence of this size. start is negative if it begins too early; count is not clipped.
struct Extent {
  int64_t start;
  int64_t count;
};
// A Range's ends as integers.
struct Bounds {
  int64_t first;
  int64_t last;
  bool excludes_last;

  [[nodiscard]] Extent within(int64_t size) const {
    int64_t start = first < 0 ? first + size : first;
    int64_t end = last < 0 ? last + size : last;
    if (!excludes_last && end != INT64_MAX) end++;
    return {start, start < 0 || end < start ? 0 : end - start};
  }
};
// Whatever has `begin`, `end` and `exclude_end?` serves as a Range, except an ArithmeticSequence. Null for the rest.
Result<Range*> try_coerce_other_to_range(Value value);
inline Result<Range*> try_coerce_to_range(Value value) {
  if (value.is<Range>()) return value.as<Range>();
  return value.is_cell() ? try_coerce_other_to_range(value) : nullptr;
}
[[gnu::always_inline]] inline Result<Bounds> bounds_of(Range* range) {
  int64_t first = range->begin->is_nil() ? 0 : TRY(coerce_to_int(range->begin));
  if (range->end->is_nil()) return Bounds{first, -1, false};
  return Bounds{first, TRY(coerce_to_int(range->end)), range->exclude_end->is_truthy()};
}
[[gnu::always_inline]] inline Result<Extent> extent_of(Range* range, size_t size) {
  return TRY(bounds_of(range)).within(static_cast<int64_t>(size));
}
[[gnu::cold]] Unwind raise_range_outside(Range* range);
// The same as extent_of, but it raises RangeError for a negative start.
[[gnu::always_inline]] inline Result<Extent> checked_extent_of(Range* range, size_t size) {
  Extent extent = TRY(extent_of(range, size));
  if (extent.start < 0) return raise_range_outside(range);
  return extent;
}
// Appends what values_at takes for one argument.
Status append_values_at(Array* result, Array* array, Value selector);
// Goes on from the first step of a dig.
Value dig_into(Value object, Values keys);

// Orders values by <=>, which it does not call for numbers and Strings unless it has been redefined.
class Ordering {
 public:
  [[gnu::always_inline]] Result<int> operator()(Value left, Value right) {
    if (left.is_fixnum() && right.is_fixnum() && is_core(integers_, left)) {
      return (left.as_fixnum() > right.as_fixnum()) - (left.as_fixnum() < right.as_fixnum());
    }
    return compare_slowly(left, right);
  }
  // What <=> returns.
  Value spaceship(Value left, Value right);

 private:
  enum class Known : uint8_t { not_yet, core, redefined };
  static bool is_core(Known& known, Value sample) {
    if (known == Known::not_yet) known = has_core_method(sample, "<=>"_sym) ? Known::core : Known::redefined;
    return known == Known::core;
  }
  Result<int> compare_slowly(Value left, Value right);

  Known integers_{};
  Known floats_{};
  Known strings_{};
};

// The result of a container's `hash`. Whatever holds a cycle gets one code, however often the cycle is unrolled.
template <class Compute>
Value guarded_hash(Value container, Compute compute) {
  TRY(check_stack());
  RecursionGuard guard("hash"_sym, container);
  return Value::fixnum(static_cast<int64_t>(TRY(guard.unless_cyclic(compute)) & fixnum_max));
}

// These append to a container's inspect. After a lone bracket, the part decides the encoding.
Status append_part(String* text, String* part);
Status append_inspected(String* text, Value value);
// As Array#join. The separator may be null.
Value join_array(Array* array, String* separator);

}  // namespace shinku
