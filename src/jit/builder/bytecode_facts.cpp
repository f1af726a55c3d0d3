#include "jit/builder/bytecode_facts.h"

#include <algorithm>
#include <utility>

namespace shinku::jit {

namespace {

template <class Visit>
void for_each_assigned(const Code* pc, Visit visit) {
  if (auto target = find_operand<Dst>(pc)) visit(target->index);
  if (auto window = find_operand<DstWindow>(pc)) {
    for (uint16_t index = 0; index < window->count; index++) visit(window->first + index);
  }
}

void add_sources(const Code* pc, BitSet& live) {
  std::optional<CallFlags> flags = find_operand<CallFlags>(pc);
  int sources_left = opcode_at(pc) == Opcode::call_general && !flags->has(CallFlags::has_block) ? 1 : INT32_MAX;
  for_each_operand(pc, [&]<class Operand>(Operand operand) {
    if constexpr (Operand::kind == OperandKind::src) {
      if (sources_left-- > 0) live.add(operand.index);
    } else if constexpr (Operand::kind == OperandKind::window || Operand::kind == OperandKind::arguments) {
      for (uint16_t index = 0; index < operand.count; index++) live.add(operand.first + index);
    }
  });
}

}  // namespace

std::vector<CallRecord*> records_in(const CallCache& cache) {
  std::vector<CallRecord*> records;
  auto add = [&](CallRecord* record) {
    if (record && record->is_valid() && std::ranges::count(records, record) == 0) records.push_back(record);
  };
  for (size_t index = 0; cache.history && index < site_history_size; index++)
    add(cache.history->slots()[index].as<CallRecord>());
  add(cache.latest);
  return records;
}

BytecodeFacts::BytecodeFacts(Function* function) : function_(function) {
  uint32_t end = function->image->code.size();
  for (uint32_t pc = 0; pc < end; pc += info_at(function->code + pc).length) {
    const Code* instruction = function->code + pc;
    starts_.push_back(pc);
    if (opcode_at(instruction) == Opcode::loop) loops.push_back({pc + find_operand<Target>(instruction)->offset, pc});
  }
  std::ranges::reverse(loops);

  live_before_.assign(starts_.size(), BitSet(function->register_count));
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (size_t index = starts_.size(); index-- > 0;) {
      BitSet live = live_across(starts_[index]);
      add_sources(function->code + starts_[index], live);
      has_grown |= !(loops.empty() && function->image->handlers.size() == 0) && live != live_before_[index];
      live_before_[index] = std::move(live);
    }
  }
}

size_t BytecodeFacts::index_of(uint32_t pc) const { return std::ranges::lower_bound(starts_, pc) - starts_.begin(); }

BitSet BytecodeFacts::live_across(uint32_t pc) const {
  const Code* instruction = function_->code + pc;
  Flow flow = info_at(instruction).flow;
  BitSet live(function_->register_count);
  size_t following = flow == Flow::switch_table                   ? find_operand<Imm>(instruction)->value + 2
                     : flow == Flow::next || flow == Flow::branch ? 1
                                                                  : 0;
  size_t index = index_of(pc);
  for (size_t next = index + 1; next <= index + following && next < starts_.size(); next++)
    live.add_all(live_before_[next]);
  if (auto target = find_operand<Target>(instruction)) live.add_all(live_before(pc + target->offset));
  if (flow == Flow::next) for_each_assigned(instruction, [&](size_t each) { live.remove(each); });
  for (const HandlerImage& handler : function_->image->handlers) {
    if (pc < handler.start || pc >= handler.end) continue;
    if (handler.kind == HandlerKind::restore_error) {
      live.add(handler.register_index);
      continue;
    }
    live_before(handler.target).for_each([&](size_t each) {
      if (each - handler.register_index > 1) live.add(each);
    });
  }
  live.add(0);
  // Any callee may make a Binding, and a variable keeps its object alive.
  for (size_t each = 1; !function_->is_core() && each < function_->local_count; each++) live.add(each);
  return live;
}

BitSet BytecodeFacts::assigned_in(Loop loop) const {
  BitSet assigned(function_->register_count);
  for (size_t index = index_of(loop.header); starts_[index] < loop.back_edge; index++) {
    for_each_assigned(function_->code + starts_[index], [&](size_t each) { assigned.add(each); });
  }
  return assigned;
}

BytecodeFacts::Extent BytecodeFacts::extent_of(const Function* function, uint32_t start, uint32_t end) {
  Extent extent;
  std::vector<bool> is_target(end - start + 1);
  bool is_reached = true;
  for (const Code* pc = function->code + start; pc < function->code + end; pc += info_at(pc).length) {
    Opcode opcode = opcode_at(pc);
    size_t offset = pc - function->code - start;
    extent.full_count++;
    if (!is_reached && !is_target[offset] && opcode != Opcode::case_target) continue;
    Flow flow = info_at(pc).flow;
    std::optional<Profile> seen = find_operand<Profile>(pc);
    std::optional<Target> target = find_operand<Target>(pc);
    uint8_t ways = target && seen ? profile_at(function->sites, *seen) : UINT8_MAX;
    bool jumps = target && target->offset > 0 && (opcode == Opcode::case_target ? ways : ways & profile::taken) != 0;
    if (jumps) is_target[std::min<size_t>(offset + target->offset, end - start)] = true;
    // Code may follow a switch's table too.
    is_reached = flow == Flow::next || opcode == Opcode::case_target ||
                 (flow == Flow::branch && (ways & profile::not_taken) != 0);
    extent.instruction_count++;
    extent.has_loop |= opcode == Opcode::loop;
    extent.has_block |= opcode == Opcode::make_block && !function->sites[find_operand<ValueSite>(pc)->index].is_false();
    extent.yields |= opcode == Opcode::load_block;
  }
  return extent;
}

bool BytecodeFacts::is_handled(uint32_t pc) const {
  return std::ranges::any_of(function_->image->handlers,
                             [&](const HandlerImage& handler) { return pc >= handler.start && pc < handler.end; });
}

}  // namespace shinku::jit
