// The allocator's sixteen words are x0 to x9 and x19 to x24, and its doubles d0 to d7 and d16 to d23. The scratch
// registers are x10 and x11. The assembler keeps x12 to x17 for itself, and nothing touches x18.
#pragma once

#include "jit/registers/allocate.h"

namespace shinku::jit::processor {

constexpr Register scratch = 32;
constexpr Register other_scratch = 33;
constexpr Register result = 0;
constexpr Register frame = 34;
constexpr Register stack = 35;

constexpr Register arguments[] = {0, 1, 2, 3, 4, 5};
// C does not preserve these. They start with the arguments.
constexpr Register volatile_words[] = {0, 1, 2, 3, 4, 5, 6, 7};
// Those that C preserves come last, since the prologue must save them.
constexpr Register words[] = {6, 7, 8, 9, 5, 4, 1, 0, 2, 3, 10, 11, 12, 13, 14, 15};
constexpr uint32_t kept_by_c = 0xfc00;

}  // namespace shinku::jit::processor
