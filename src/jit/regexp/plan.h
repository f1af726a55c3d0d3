// What the machine code for a regexp must keep on its stack, and where each failure leads.
//
// An instruction that leaves a choice open, or has a store to undo, pushes an entry that ends in the address at which
// to resume. A failure jumps to the address on top, or straight to that place where the plan knows which it is.
#pragma once

#include "regexp/program.h"

namespace shinku::jit {

class RegexpPlan {
 public:
  // An entry is named by the instruction that pushed it, or is one of these.
  enum : uint32_t { unreached = UINT32_MAX, unknown = UINT32_MAX - 1, bottom = UINT32_MAX - 2 };

  static bool can_compile(const regexp::Program& program);
  explicit RegexpPlan(const regexp::Program& program);

  [[nodiscard]] uint32_t top_before(uint32_t index) const { return tops_[index]; }
  [[nodiscard]] bool is_loop_head(uint32_t index) const { return loop_heads_[index]; }
  // The registers that the instruction saves in its entry, for a failure to restore.
  [[nodiscard]] std::vector<uint32_t> undone_by(uint32_t index) const;
  // Whether every match writes it, so that nothing need clear it first.
  [[nodiscard]] bool is_always_written(uint32_t register_index) const { return always_written_[register_index]; }
  // For a split: the bytes with which its first and its second way can go on.
  [[nodiscard]] std::pair<regexp::ByteSet, regexp::ByteSet> guards_of(uint32_t index) const;

 private:
  void find_loops_and_writes();
  void find_tops();
  bool flow_from(uint32_t index);
  bool reach(uint32_t index, uint32_t top);
  [[nodiscard]] uint32_t top_after_saving(uint32_t index) const;

  const regexp::Program& program_;
  std::vector<uint32_t> tops_;
  std::vector<bool> loop_heads_;
  std::vector<bool> always_written_;
  std::vector<bool> needs_undoing_;  // By register.
};

}  // namespace shinku::jit
