#include "core/array/number_sort.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/modules/method.h"
#include "runtime/values/symbol.h"

namespace shinku {
namespace {

using Items = std::span<Ranked>;

constexpr size_t longest_stable_run = 16;

void insertion_sort(Items items) {
  for (size_t index = 1; index < items.size(); index++) {
    Ranked item = items[index];
    size_t place = index;
    for (; place > 0 && items[place - 1].rank > item.rank; place--) items[place] = items[place - 1];
    items[place] = item;
  }
}

void sift_down(Items heap, size_t parent) {
  for (size_t child; (child = parent * 2 + 1) < heap.size(); parent = child) {
    if (child + 1 < heap.size() && heap[child].rank < heap[child + 1].rank) child++;
    if (heap[parent].rank >= heap[child].rank) return;
    std::swap(heap[parent], heap[child]);
  }
}

void heap_sort(Items items) {
  for (size_t parent = items.size() / 2; parent-- > 0;) sift_down(items, parent);
  for (size_t size = items.size() - 1; size > 0; size--) {
    std::swap(items[0], items[size]);
    sift_down(items.first(size), 0);
  }
}

// Hoare's partition around the median of three. An item that both ends meet on belongs to both parts.
void introsort(Items items, int depth) {
  if (items.size() <= longest_stable_run) return insertion_sort(items);
  if (depth == 0) return heap_sort(items);
  auto [least, most] = std::minmax(items.front().rank, items.back().rank);
  uint64_t pivot = std::clamp(items[items.size() / 2].rank, least, most);
  size_t low = 0;
  size_t high = items.size();
  while (low < high) {
    while (items[low].rank < pivot) low++;
    while (items[high - 1].rank > pivot) high--;
    if (low < high) std::swap(items[low++], items[--high]);
  }
  introsort(items.subspan(high), depth - 1);
  introsort(items.first(low), depth - 1);
}

// Whether a double holds it exactly, and in order.
bool fits_double(Value key) {
  if (key.is_fixnum()) return std::abs(key.as_fixnum()) < int64_t{1} << 53;
  return key.is_float() && !std::isnan(key.as_float());
}

}  // namespace

std::vector<Ranked> rank_numbers(Values keys) {
  constexpr uint64_t sign = uint64_t{1} << 63;
  bool are_fixnums = std::ranges::all_of(keys, [](Value key) { return key.is_fixnum(); });
  if (!are_fixnums && !std::ranges::all_of(keys, fits_double)) return {};
  if (!has_core_method(Value::fixnum(0), "<=>"_sym)) return {};
  if (!are_fixnums && !has_core_method(new_float(0), "<=>"_sym)) return {};
  std::vector<Ranked> ranked(keys.size());
  for (uint32_t position = 0; position < keys.size(); position++) {
    Value key = keys[position];
    // Adding zero turns -0.0 into the 0.0 that it equals.
    auto as_double = [key] { return key.is_fixnum() ? static_cast<double>(key.as_fixnum()) : key.as_float() + 0.0; };
    uint64_t bits = are_fixnums ? key.as_fixnum() : std::bit_cast<uint64_t>(as_double());
    ranked[position] = {are_fixnums || (bits & sign) == 0 ? bits ^ sign : ~bits, position};
  }
  return ranked;
}

void sort_stably(std::vector<Ranked>& items) {
  constexpr int digit_bits = 8;
  constexpr size_t digit_mask = (1 << digit_bits) - 1;
  auto [lowest, highest] = std::ranges::minmax(items, {}, &Ranked::rank);
  int bits = std::bit_width(highest.rank - lowest.rank);
  if (items.size() < 24 + static_cast<size_t>(bits) * 2) return insertion_sort(items);
  std::vector<Ranked> sorted(items.size());
  for (int shift = 0; shift < bits; shift += digit_bits) {
    auto digit = [shift, base = lowest.rank](const Ranked& item) { return (item.rank - base) >> shift & digit_mask; };
    uint32_t starts[digit_mask + 1] = {};
    for (const Ranked& item : items) starts[digit(item)]++;
    std::exclusive_scan(std::begin(starts), std::end(starts), starts, 0U);
    for (const Ranked& item : items) sorted[starts[digit(item)]++] = item;
    items.swap(sorted);
  }
}

void sort_with_cruby_ties(std::vector<Ranked>& items) {
  if (items.size() <= longest_stable_run) return insertion_sort(items);
  if (std::ranges::is_sorted(items, {}, &Ranked::rank)) return;
  // Without ties every sort agrees, and the stable one is much the faster.
  if (auto [lowest, highest] = std::ranges::minmax(items, {}, &Ranked::rank);
      highest.rank - lowest.rank >= items.size() - 1) {
    std::vector<Ranked> sorted = items;
    sort_stably(sorted);
    if (std::ranges::adjacent_find(sorted, {}, &Ranked::rank) == sorted.end()) return items.swap(sorted);
  }
  introsort(items, 2 * static_cast<int>(std::bit_width(items.size()) - 1));
}

}  // namespace shinku
