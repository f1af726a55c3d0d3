// Puts the line events of TracePoint and Coverage where CRuby has them.
//
// A statement owes an event unless the one before it started on the same line. The event goes with the next thing that
// CRuby would run, so statements that start with the same instruction share one.
#pragma once

#include "compiler/function/macro_assembler.h"

namespace shinku::compiler {

class LineEvents {
 public:
  static constexpr int32_t no_line = INT32_MIN;
  enum class Debt : uint8_t { none, owed, left_over };
  struct State {
    Debt debt = Debt::none;
    int32_t statement_line = no_line;
  };

  LineEvents(Compilation& unit, MacroAssembler& code) : unit_(unit), code_(code) {}

  void begin_node(Node node, bool is_void);
  void end_statements();
  // If its last statements had no instruction, their event goes with the jump that CRuby has at this node, if any.
  void end_branch(Node jump);

  // The line of the statement before. The walk sets it where CRuby compiles in another order.
  [[nodiscard]] int32_t statement_line() const { return state_.statement_line; }
  void set_statement_line(int32_t line) { state_.statement_line = line; }
  int32_t exchange_statement_line(int32_t line) { return std::exchange(state_.statement_line, line); }
  // For a test that CRuby compiles after the statements that it guards. Returns what statement_line was.
  int32_t look_past(Node statements);

  // For code that CRuby does not compile at all.
  [[nodiscard]] State state() const { return state_; }
  void restore(State state) { state_ = state; }

 private:
  void place(int32_t line);

  Compilation& unit_;
  MacroAssembler& code_;
  State state_;
};

}  // namespace shinku::compiler
