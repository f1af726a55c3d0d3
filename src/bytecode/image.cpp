// Look-ups in a function's line table.
#include "bytecode/image.h"

#include <algorithm>

namespace shinku {

static const LineImage* entry_covering(const FunctionImage& function, uint32_t pc) {
  const LineImage* after = std::upper_bound(function.lines.begin(), function.lines.end(), pc,
                                            [](uint32_t wanted, const LineImage& entry) { return wanted < entry.pc; });
  return after == function.lines.begin() ? nullptr : after - 1;
}

int32_t FunctionImage::line_at(uint32_t pc) const {
  const LineImage* entry = entry_covering(*this, pc);
  return entry ? entry->line : start.line;
}

uint8_t FunctionImage::events_at(uint32_t pc) const {
  const LineImage* entry = entry_covering(*this, pc);
  return entry && entry->pc == pc ? entry->events : 0;
}

}  // namespace shinku
