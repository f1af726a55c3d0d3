// Appends instructions to a function. It numbers caches and profiles, resolves labels, keeps the line table, and drops
// code that cannot be reached.
#pragma once

#include <utility>

#include "bytecode/instructions.h"
#include "bytecode/writer.h"

namespace shinku::compiler {

enum class Label : uint32_t {};

class Assembler {
 public:
  explicit Assembler(FunctionDraft& function) : function_(function) {}

  // Takes the operands of the instruction's row without its sites and profile. A range of registers is two numbers.
  template <class... Operands>
  void emit(Opcode opcode, Operands... operands) {
    const uint32_t all[] = {static_cast<uint32_t>(operands)...};
    append(opcode, all);
  }

  // The site that the next instruction will take.
  [[nodiscard]] uint32_t next_site() const { return function_.image.site_word_count; }
  // For an instruction that shares the site which an earlier one took.
  template <class... Operands>
  void emit_at_site(uint32_t site, Opcode opcode, Operands... operands) {
    uint32_t next = std::exchange(function_.image.site_word_count, site);
    emit(opcode, operands...);
    function_.image.site_word_count = next;
  }

  Label new_label();
  void bind(Label label);
  [[nodiscard]] bool is_used(Label label) const { return !labels_[static_cast<size_t>(label)].uses.empty(); }
  // A place for `loop` to go back to.
  Label bind_loop_header();
  // The code that follows is entered from a table, not by a jump.
  void mark_reachable() { reachable_ = true; }
  [[nodiscard]] bool is_reachable() const { return reachable_; }
  [[nodiscard]] uint32_t pc() const { return function_.code.size(); }
  void add_handler(const HandlerImage& handler) { function_.handlers.push_back(handler); }

  void set_line(int32_t line) { line_ = line; }
  [[nodiscard]] int32_t line() const { return line_; }
  // Both fire before the next instruction. The entry is that of the function's body, or of a rescue clause's.
  void add_line_event(int32_t line);
  void add_entry_event();
  // Gives those that are pending an instruction of their own.
  void flush_events();

 private:
  struct LabelState {
    uint32_t pc = no_index;
    std::vector<std::pair<uint32_t, uint32_t>> uses;  // The pcs of an instruction and of its Target.
  };

  void append(Opcode opcode, std::span<const uint32_t> operands);
  void append_wide(uint32_t value);
  void append_target(Label label, uint32_t instruction_pc);
  void append_empty_instruction();
  void record_line(int32_t line);

  FunctionDraft& function_;
  std::vector<LabelState> labels_;
  bool reachable_ = true;
  uint32_t last_header_pc_ = no_index;
  int32_t line_ = 0;
  int32_t event_line_ = 0;
  uint8_t events_ = 0;
};

}  // namespace shinku::compiler
