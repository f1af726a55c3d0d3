// Look-ups in a function's line table.
#include "bytecode/image.h"

namespace shinku {

// A TracePoint asks at each instruction, so this binary search has no branch to mispredict.
static const LineImage* entry_covering(const FunctionImage& function, uint32_t pc) {
  const LineImage* entry = function.lines.begin();
  size_t count = function.lines.size();
  if (count == 0 || pc < entry->pc) return nullptr;
  for (; count > 1; count -= count / 2) entry += entry[count / 2].pc <= pc ? count / 2 : 0;
  return entry;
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
