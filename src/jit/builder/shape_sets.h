// Choosing the sets of shapes that a megamorphic site tests.
#pragma once

#include <algorithm>
#include <vector>

#include "jit/builder/builder.h"
#include "runtime/objects/shape_set.h"

namespace shinku::jit {

inline Condition is_in_set(Node* cell, const ShapeSet& set) {
  return {Test::in_shape_set, {cell}, reinterpret_cast<int64_t>(set.words())};
}

// `seen` is a sample of the site's records or accesses. A meaning gets a set if a good part of the sample has it.
// add_case is called with an example and the set, commonest first.
template <class Seen, class MeaningOf, class AddCase>
const ShapeSets& choose_sets(Builder& b, std::vector<Seen> seen, MeaningOf meaning_of, AddCase add_case) {
  static const ShapeSets none;
  ShapeSets sets;
  auto least_count = std::min<ptrdiff_t>(2, (std::ssize(seen) + 1) / 2);
  auto count_alike = [&](Seen each) { return std::ranges::count(seen, meaning_of(each), meaning_of); };
  for (auto& set : sets) {
    if (seen.empty()) break;
    Seen commonest = std::ranges::max(seen, {}, count_alike);
    if (count_alike(commonest) < least_count) break;
    set = ShapeSet::of(meaning_of(commonest));
    for (Seen each : seen) set->offer(each);
    std::erase_if(seen, [&](Seen each) { return meaning_of(each) == set->meaning(); });
    add_case(commonest, *set);
  }
  return sets[0] ? b.code->shape_sets.emplace_front(sets) : none;
}

}  // namespace shinku::jit
