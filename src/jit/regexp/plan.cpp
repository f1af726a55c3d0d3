#include "jit/regexp/plan.h"

#include <algorithm>

#include "regexp/machine_code.h"

namespace shinku::jit {

using regexp::ByteSet;
using regexp::Instruction;
using regexp::Op;

static bool writes_register(Op op) {
  return op == Op::store_position || op == Op::clear || op == Op::begin_iteration || op == Op::increment;
}

static bool may_jump(Op op) {
  return op == Op::split || op == Op::jump || op == Op::end_iteration || op == Op::counted_loop || op == Op::unless_set;
}

bool RegexpPlan::can_compile(const regexp::Program& program) {
  constexpr size_t most_instructions = 4000;
  auto is_rare = [](const Instruction& instruction) {
    return instruction.op == Op::begin_absence || (instruction.op == Op::begin_iteration && instruction.flag);
  };
  return (program.target.has_single_bytes() || is_utf8(program.target.encoding)) && !program.has_calls &&
         !program.has_levels && !program.is_memoizing && program.code.size() <= most_instructions &&
         program.register_count <= regexp::MachineSearch::max_registers && std::ranges::none_of(program.code, is_rare);
}

RegexpPlan::RegexpPlan(const regexp::Program& program)
    : program_(program),
      tops_(program.code.size(), unreached),
      loop_heads_(program.code.size()),
      always_written_(program.register_count),
      needs_undoing_(program.register_count, true) {
  find_loops_and_writes();
  find_tops();
}

// A group that is entered at most once needs no undoing of its start, since only its end says whether it is set. If no
// match can go round it, its end needs none either.
void RegexpPlan::find_loops_and_writes() {
  const auto& code = program_.code;
  std::vector<bool> repeats(code.size());
  std::vector<uint32_t> writes(program_.register_count);
  for (uint32_t index = 0; index < code.size(); index++) {
    const Instruction& instruction = code[index];
    if (writes_register(instruction.op)) writes[instruction.operand]++;
    if (!may_jump(instruction.op) || instruction.target > index) continue;
    loop_heads_[instruction.target] = true;
    std::fill(repeats.begin() + instruction.target, repeats.begin() + index, true);
  }
  if (!program_.references.empty()) return;
  uint32_t furthest_target = 0;
  for (uint32_t index = 0; index < code.size(); index++) {
    const Instruction& instruction = code[index];
    if (may_jump(instruction.op)) furthest_target = std::max(furthest_target, instruction.target);
    uint32_t written = instruction.operand;
    if (instruction.op != Op::store_position || written == 0 || writes[written] > 1 || repeats[index]) continue;
    always_written_[written] = index >= furthest_target;
    needs_undoing_[written] = written % 2 == 1 && !always_written_[written];
  }
}

// A cut drops all that its body has pushed, so the mark saves the groups inside beforehand.
std::vector<uint32_t> RegexpPlan::undone_by(uint32_t index) const {
  std::vector<uint32_t> registers;
  if (tops_[index] == bottom) return registers;
  const Instruction& instruction = program_.code[index];
  bool is_mark = instruction.op == Op::mark;
  uint32_t limit = is_mark ? 2 * program_.group_count : program_.register_count;
  for (uint32_t inner = index; inner < (is_mark ? instruction.target : index + 1); inner++) {
    uint32_t written = program_.code[inner].operand;
    if (writes_register(program_.code[inner].op) && written < limit && needs_undoing_[written] &&
        std::ranges::count(registers, written) == 0) {
      registers.push_back(written);
    }
  }
  return registers;
}

std::pair<ByteSet, ByteSet> RegexpPlan::guards_of(uint32_t index) const {
  const Instruction& split = program_.code[index];
  const regexp::Guard& guard = program_.guards[split.guard];
  return split.flag ? std::pair(guard.target, guard.next) : std::pair(guard.next, guard.target);
}

void RegexpPlan::find_tops() {
  tops_[0] = bottom;
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t index = 0; index < tops_.size(); index++) changed |= tops_[index] != unreached && flow_from(index);
  }
}

bool RegexpPlan::reach(uint32_t index, uint32_t top) {
  uint32_t before = tops_[index];
  tops_[index] = before == unreached || before == top ? top : unknown;
  return tops_[index] != before;
}

uint32_t RegexpPlan::top_after_saving(uint32_t index) const { return undone_by(index).empty() ? tops_[index] : index; }

// Whether that has told anything new.
bool RegexpPlan::flow_from(uint32_t index) {
  const Instruction& instruction = program_.code[index];
  uint32_t top = tops_[index];
  bool changed = false;
  auto flow = [&](uint32_t to, uint32_t entry) { changed |= reach(to, entry); };
  uint32_t first = instruction.flag ? instruction.target : index + 1;
  uint32_t second = instruction.flag ? index + 1 : instruction.target;
  switch (instruction.op) {
    case Op::split: {
      auto [first_bytes, second_bytes] = guards_of(index);
      if ((first_bytes & second_bytes) != ByteSet()) flow(first, index);
      if ((first_bytes & second_bytes) == ByteSet() || (first_bytes & ~second_bytes) != ByteSet()) flow(first, top);
      flow(second, top);
      break;
    }
    case Op::counted_loop: flow(first, index); [[fallthrough]];
    case Op::end_iteration:
    case Op::unless_set: flow(index + 1, top); [[fallthrough]];
    case Op::jump: flow(instruction.target, top); break;
    case Op::run: flow(index + 1, instruction.flag ? top : index); break;
    case Op::lazy_run: flow(index + 1, index); break;
    case Op::mark:
      flow(index + 1, top_after_saving(index));
      if (program_.code[instruction.target].op != Op::cut_and_fail)
        flow(instruction.target + 1, top_after_saving(index));
      break;
    case Op::cut:
    case Op::cut_and_rewind:
    case Op::cut_and_fail:
    case Op::match: break;
    default: flow(index + 1, top_after_saving(index));
  }
  return changed;
}

}  // namespace shinku::jit
