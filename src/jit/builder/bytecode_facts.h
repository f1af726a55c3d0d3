// What the builder needs to know about a function before it walks through it.
#pragma once

#include "interpreter/calls.h"
#include "jit/registers/liveness.h"
#include "runtime/calls/sites.h"

namespace shinku::jit {

class BytecodeFacts {
 public:
  struct Loop {
    uint32_t header;
    uint32_t back_edge;
  };
  struct Extent {
    size_t instruction_count = 0;  // Of those that have run, since the others become exits.
    size_t full_count = 0;
    bool has_loop = false;
    bool has_block = false;  // A literal that has been reached.
    bool yields = false;
  };

  explicit BytecodeFacts(Function* function);

  std::vector<Loop> loops;  // Outer ones first.

  [[nodiscard]] const BitSet& live_before(uint32_t pc) const { return live_before_[index_of(pc)]; }
  // Without what the instruction itself sets, and with what its handlers need.
  [[nodiscard]] BitSet live_across(uint32_t pc) const;
  [[nodiscard]] BitSet assigned_in(Loop loop) const;
  static Extent extent_of(const Function* function, uint32_t start, uint32_t end);
  [[nodiscard]] bool is_handled(uint32_t pc) const;

 private:
  [[nodiscard]] size_t index_of(uint32_t pc) const;

  Function* function_;
  std::vector<uint32_t> starts_;
  std::vector<BitSet> live_before_;
};

// The valid records of a site, in the order in which it met them.
std::vector<CallRecord*> records_in(const CallCache& cache);

}  // namespace shinku::jit
