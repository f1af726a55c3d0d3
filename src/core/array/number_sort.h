// Sorting by keys that are numbers, with no calls of <=>.
#pragma once

#include <vector>

#include "runtime/value.h"

namespace shinku {

struct Ranked {
  uint64_t rank;
  uint32_t position;
};

// Unsigned numbers in the order of the keys, if those are all fixnums and floats. Otherwise none.
std::vector<Ranked> rank_numbers(Values keys);

void sort_stably(std::vector<Ranked>& items);
// Leaves equal ranks in the order that CRuby's sort_by does. Ruby promises none, but programs print it.
void sort_with_cruby_ties(std::vector<Ranked>& items);

}  // namespace shinku
