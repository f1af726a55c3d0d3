// Searching with machine code, for programs that have been used much. The JIT supplies the code.
//
// The code handles only the ordinary search: it has a budget of work and of stack, and gives up when either is spent.
// The matcher then takes over from the last place tried, and with it come the memo and the promise of linear time.
#pragma once

#include <span>

#include "regexp/subject_text.h"

namespace shinku::regexp {

// What the code and its helpers share.
struct MachineSearch {
  enum Result : uint32_t { no_match, match, gave_up };
  static constexpr size_t max_registers = 128;
  static constexpr ptrdiff_t fuel_per_check = 1 << 17;
  static constexpr size_t stack_bytes = size_t{32} << 10;

  const Program* program;
  const char* begin;
  const char* end;
  const char* origin;    // Where \G matches.
  const char* start;     // Of the attempt under way.
  const char* required;  // For skip_hopeless_starts.
  const char* stack_limit;
  ptrdiff_t fuel;
  bool is_anchored;
  const char* registers[max_registers];
};
using MachineEntry = MachineSearch::Result (*)(MachineSearch*, const char* at);

// The code calls these two for what it does not do itself. Each returns the new position, or null.
// For an anchor, a back reference, folded text, a grapheme, or one character of a set or run.
const char* match_instruction(MachineSearch*, const char* at, uint32_t index);
// After a failed attempt, if has_text_to_look_for.
const char* skip_hopeless_starts(MachineSearch*, const char* at);
inline bool has_text_to_look_for(const Program& program) {
  return !program.required.empty() || program.prefix.size() > 1;
}

struct BackEnd {
  // It gives nothing for a program that it cannot compile. The code must run at any address.
  std::vector<uint8_t> (*generate)(const Program&);
  void (*publish)(std::span<uint8_t> code);  // Before any thread runs it.
};
void use_machine_code(BackEnd, bool at_once);

// Counts a search over this many bytes, and compiles the program once that is worth it. Null until then.
MachineEntry warm_up(const Program&, size_t subject_bytes);

// After it has given up: whether it has only run out of fuel, and has come far enough on that.
bool may_go_on(const MachineSearch&, const char* resumed_at);

}  // namespace shinku::regexp
