// Encodes instructions from their rows in instructions.def.
#include "compiler/function/assembler.h"

#include <cassert>
#include <utility>

namespace shinku::compiler {

void Assembler::append(Opcode opcode, std::span<const uint32_t> operands) {
  if (!reachable_) return;
  // An instruction has one line, which a backtrace needs. An event for another line gets an instruction of its own.
  if ((events_ & LineImage::line_event) != 0 && event_line_ != line_) append_empty_instruction();
  record_line(line_);

  const InstructionInfo& info = info_of(opcode);
  std::vector<Code>& code = function_.code;
  uint32_t start = pc();
  const uint32_t* next = operands.data();
  code.push_back(static_cast<Code>(opcode));
  for (OperandKind kind : info.operands) {
    switch (kind) {
      case OperandKind::window:
      case OperandKind::arguments:
      case OperandKind::dst_window: code.push_back(*next++); [[fallthrough]];
      case OperandKind::dst:
      case OperandKind::src:
      case OperandKind::block_storage:
      case OperandKind::small:
      case OperandKind::call_flags: code.push_back(*next++); break;
      case OperandKind::imm:
      case OperandKind::name:
      case OperandKind::literal:
      case OperandKind::child: append_wide(*next++); break;
      case OperandKind::target: append_target(static_cast<Label>(*next++), start); break;
      case OperandKind::profile: append_wide(function_.image.profile_count++); break;
      case OperandKind::value_site:
      case OperandKind::ivar_site:
      case OperandKind::call_site:
        append_wide(function_.image.site_word_count);
        function_.image.site_word_count += site_words(kind);
        break;
    }
  }
  assert(next == operands.data() + operands.size());
  // The entries of a switch table, and the tests after it, are all reached from the switch.
  reachable_ = opcode == Opcode::case_target || (info.flow != Flow::jump && info.flow != Flow::stop);
}

void Assembler::append_wide(uint32_t value) {
  function_.code.resize(pc() + 2);
  std::memcpy(&function_.code[pc() - 2], &value, sizeof value);
}

void Assembler::append_target(Label label, uint32_t instruction_pc) {
  LabelState& state = labels_[static_cast<size_t>(label)];
  if (state.pc == no_index) state.uses.emplace_back(instruction_pc, pc());
  append_wide(state.pc - instruction_pc);
}

void Assembler::append_empty_instruction() {
  record_line((events_ & LineImage::line_event) != 0 ? event_line_ : line_);
  function_.code.push_back(static_cast<Code>(Opcode::jump));
  append_wide(info_of(Opcode::jump).length);
}

void Assembler::record_line(int32_t line) {
  std::vector<LineImage>& lines = function_.lines;
  if (events_ == 0 && !lines.empty() && lines.back().line == line) return;
  lines.push_back({pc(), line, events_});
  events_ = 0;
}

Label Assembler::new_label() {
  labels_.emplace_back();
  return static_cast<Label>(labels_.size() - 1);
}

void Assembler::bind(Label label) {
  LabelState& state = labels_[static_cast<size_t>(label)];
  if (!state.uses.empty()) {
    // They belong to a statement that needed no code, and not to the paths that join here.
    flush_events();
    reachable_ = true;
  }
  state.pc = pc();
  for (auto [instruction_pc, operand_pc] : state.uses) {
    uint32_t offset = state.pc - instruction_pc;
    std::memcpy(&function_.code[operand_pc], &offset, sizeof offset);
  }
}

Label Assembler::bind_loop_header() {
  // Events must not fire again at each turn, and no two loops share a header.
  if (reachable_ && (events_ != 0 || last_header_pc_ == pc())) append_empty_instruction();
  last_header_pc_ = pc();
  Label header = new_label();
  bind(header);
  return header;
}

void Assembler::add_line_event(int32_t line) {
  if ((events_ & LineImage::line_event) != 0) append_empty_instruction();
  line_ = event_line_ = line;
  events_ |= LineImage::line_event;
}

void Assembler::add_entry_event() {
  flush_events();
  if (reachable_) events_ = LineImage::entry_event;
}

void Assembler::flush_events() {
  if (reachable_ && events_ != 0) append_empty_instruction();
}

}  // namespace shinku::compiler
