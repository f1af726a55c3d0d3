#pragma once

#include "heap/cell.h"

namespace shinku::heap {

// The runtime defines this: whether visiting each of the cell's words is the same as tracing it.
bool holds_only_words(const Cell* cell);
// And this: whether nothing ever points between its words.
bool has_only_whole_words(const Cell* cell);

}  // namespace shinku::heap
