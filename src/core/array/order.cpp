// Ordering: <=>, the extremes, and sorting. The general sort is stable, as CRuby's is on Linux, and arranges positions
// rather than values, which leaves the values where the collector sees them.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "core/array/array.h"
#include "core/array/number_sort.h"
#include "core/numeric/coercion.h"
#include "core/string/text.h"
#include "runtime/calls/block.h"
#include "runtime/calls/inlined_builtin.h"
#include "runtime/values/hash_key.h"
#include "runtime/values/integer.h"

namespace shinku {

Value Ordering::spaceship(Value left, Value right) {
  if (left.is_fixnum() && right.is_fixnum() && is_core(integers_, left)) {
    return Value::fixnum((*this)(left, right).value);
  }
  if (is_plain_string(left) && right.is<String>() && is_core(strings_, left)) {
    return Value::fixnum(compare_strings(left.as<String>(), right.as<String>()));
  }
  if (left.is_float() && right.is_float() && is_core(floats_, left)) {
    double first = left.as_float();
    double second = right.as_float();
    return std::isunordered(first, second) ? Value::nil() : Value::fixnum((first > second) - (first < second));
  }
  return call(left, "<=>"_sym, right);
}

Result<int> Ordering::compare_slowly(Value left, Value right) {
  if (left.is_flonum() && right.is_flonum() && is_core(floats_, left)) {
    return (left.as_flonum() > right.as_flonum()) - (left.as_flonum() < right.as_flonum());
  }
  if (is_plain_string(left) && right.is<String>() && is_core(strings_, left))
    return compare_strings(left.as<String>(), right.as<String>());
  return sign_of_comparison(TRY(spaceship(left, right)), left, right);
}

namespace {

using Positions = std::vector<uint32_t>;

template <class Compare>
Status merge_sort(uint32_t* items, size_t count, uint32_t* scratch, Compare& compare) {
  if (count < 2) return success;
  size_t half = count / 2;
  TRY(merge_sort(items, half, scratch, compare));
  TRY(merge_sort(items + half, count - half, scratch, compare));
  std::copy_n(items, half, scratch);
  uint32_t* left = scratch;
  uint32_t* right = items + half;
  uint32_t* out = items;
  while (left != scratch + half && right != items + count)
    *out++ = TRY(compare(*left, *right)) <= 0 ? *left++ : *right++;
  std::copy(left, scratch + half, out);
  return success;
}

// The first eight bytes of each key as a number, if all are Strings. They settle most comparisons.
std::vector<uint64_t> prefixes_of_strings(Values keys) {
  if (!std::ranges::all_of(keys, [](Value key) { return is_plain_string(key); })) return {};
  if (!has_core_method(keys[0], "<=>"_sym)) return {};
  std::vector<uint64_t> prefixes(keys.size());
  for (size_t position = 0; position < keys.size(); position++) {
    std::string_view bytes = keys[position].as<String>()->bytes();
    for (size_t index = 0; index < sizeof(uint64_t); index++) {
      prefixes[position] = prefixes[position] << 8 | (index < bytes.size() ? static_cast<uint8_t>(bytes[index]) : 0);
    }
  }
  return prefixes;
}

// A new Array of the values in the order of their keys. No Ruby code may be able to reach either Array.
template <void (*SortNumbers)(std::vector<Ranked>&)>
Value sort_by(Array* values, Array* keys, Block* block) {
  if (keys->size() < 2) return new_array(values->elements());
  Array* result = new_array(keys->size());
  if (std::vector<Ranked> ranked = block ? std::vector<Ranked>() : rank_numbers(keys->elements()); !ranked.empty()) {
    SortNumbers(ranked);
    for (const Ranked& item : ranked) result->push(values->at(item.position));
    return result;
  }
  Positions positions(keys->size());
  Positions scratch(keys->size() / 2);
  std::iota(positions.begin(), positions.end(), 0);
  Ordering ordering;
  std::vector<uint64_t> prefixes = block ? std::vector<uint64_t>() : prefixes_of_strings(keys->elements());
  auto compare = [&](uint32_t first, uint32_t second) -> Result<int> {
    if (!prefixes.empty() && prefixes[first] != prefixes[second]) return prefixes[first] < prefixes[second] ? -1 : 1;
    Value left = keys->at(first);
    Value right = keys->at(second);
    if (!prefixes.empty()) return compare_strings(left.as<String>(), right.as<String>());
    return block ? sign_of_comparison(TRY(yield(block, left, right)), left, right) : ordering(left, right);
  };
  TRY(merge_sort(positions.data(), positions.size(), scratch.data(), compare));
  for (uint32_t position : positions) result->push(values->at(position));
  return result;
}

Value sort(Array* self, Block* block) {
  Array* copy = new_array(self->elements());
  return sort_by<sort_stably>(copy, copy, block);
}

Value sort_bang(Mutable<Array> self, Block* block) {
  auto* sorted = TRY(sort(self, block)).as<Array>();
  TRY(check_mutable(self.value()));
  self->splice(0, SIZE_MAX, sorted->elements());
  return self.value();
}

// The fixnum that no other of these fixnums precedes, or nil if they are anything else.
template <class Precedes>
Value extreme_fixnum(Values all, Precedes precedes) {
  // Tagging keeps their order. Four at a time, since each comparison waits for the one before it.
  auto pick = [=](Value best, Value other) {
    return precedes(int64_t(other.bits()), int64_t(best.bits())) ? other : best;
  };
  constexpr size_t lane_count = 4;
  Value best[lane_count] = {all.back(), all.back(), all.back(), all.back()};
  uint64_t common_bits = all.back().bits();
  size_t index = 0;
  for (; index + lane_count <= all.size() && Value::from_bits(common_bits).is_fixnum(); index += lane_count) {
#pragma GCC unroll 4
    for (size_t lane = 0; lane < lane_count; lane++) {
      common_bits &= all[index + lane].bits();
      best[lane] = pick(best[lane], all[index + lane]);
    }
  }
  Value result = pick(pick(best[0], best[1]), pick(best[2], best[3]));
  for (; index < all.size() && Value::from_bits(common_bits).is_fixnum(); index++) {
    common_bits &= all[index].bits();
    result = pick(result, all[index]);
  }
  return Value::from_bits(common_bits).is_fixnum() ? result : Value::nil();
}

// These give the greatest element for a direction of 1, and the least for -1. The first gives nil unless all are
// fixnums.
Value extreme_of_fixnums(Array* array, ToInt direction) {
  Values all = array->elements();
  if (all.empty()) return Value::nil();
  return direction > 0 ? extreme_fixnum(all, std::greater()) : extreme_fixnum(all, std::less());
}

Value extreme_element(Array* array, ToInt direction) {
  Ordering ordering;
  Value best = array->at(0);
  for (size_t index = 1; index < array->size(); index++) {
    Value element = array->at(index);
    if (TRY(ordering(best, element)) * direction < 0) best = element;
  }
  return best;
}

Value order_of(Value left, Value right) { return Value::fixnum(TRY(Ordering()(left, right))); }

Value order_sign(Value result, Value left, Value right) {
  return Value::fixnum(TRY(sign_of_comparison(result, left, right)));
}

}  // namespace

BUILTINS {
  define_method(classes.array, "sort", sort);
  define_method(classes.array, "sort!", sort_bang);
  define_primitive("array_sort", sort);
  define_primitive("array_sort_by", sort_by<sort_with_cruby_ties>);
  define_primitive("array_sort_stably_by", sort_by<sort_stably>);
  define_primitive("extreme_of_fixnums", inlined<extreme_of_fixnums>());
  define_primitive("extreme_element", extreme_element);
  define_primitive("order_of", order_of);
  define_primitive("order_sign", order_sign);
}

}  // namespace shinku
