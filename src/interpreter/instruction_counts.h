// Counting and timing each instruction that is interpreted, for --profile-instructions.
#pragma once

#include "bytecode/instructions.h"

namespace shinku {

struct InstructionCounts {
  uint64_t pairs[opcode_count][opcode_count];  // By an instruction and the next one that its thread ran.
  uint64_t ticks[opcode_count];                // Of the processor's clock, from each up to the next one.
};

// Null stops it.
void count_instructions_in(InstructionCounts* counts);
// How many ticks the measuring itself adds to each instruction.
uint64_t ticks_of_measuring();

// For the interpreter.
extern InstructionCounts* instruction_counts;
void count_instruction(Opcode opcode);

}  // namespace shinku
