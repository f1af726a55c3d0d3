// A fact that caches and compiled code rely on, such as what a name looks up to. Once it fires it stays invalid.
#pragma once

#include "runtime/value.h"

namespace shinku {

struct Watchpoint : Cell {
  // Its header number. Any other than `fired` means valid too.
  enum : uint32_t { fired, valid };

  Field<Array*> dependents;  // Compiled code.

  [[nodiscard]] bool is_valid() const { return header_number() != fired; }
  void add_dependent(Cell* code);
  void fire();
  // For many at once, or where no collection may run. finish_invalidations must follow, under the same lock.
  void start_firing();
};
Watchpoint* new_watchpoint();

// Valid until a constant of this name is set, removed or hidden anywhere, or a module that has one is mixed in.
Watchpoint* constant_watchpoint(Symbol name);
void invalidate_constant(Symbol name);
// For RubyVM.stat.
struct ConstantStatistics {
  uint64_t invalidations;
  uint64_t misses;
};
extern ConstantStatistics constant_statistics;

}  // namespace shinku
