// While threads run in parallel, the instructions that touch objects come here before their handlers.
#pragma once

#include "bytecode/instructions.h"
#include "runtime/calls/frame.h"

namespace shinku {

bool needs_claim(Opcode opcode);
void claim_operands(Frame* frame);

}  // namespace shinku
