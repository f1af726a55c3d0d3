// A register's number is the processor's own, and 16 more for an xmm.
#pragma once

#include "jit/registers/allocate.h"

namespace shinku::jit::processor {

constexpr Register rax = 0, rcx = 1, rdx = 2, rbx = 3, rsp = 4, rbp = 5, rsi = 6, rdi = 7;

constexpr Register scratch = rax;
constexpr Register other_scratch = 11;
constexpr Register result = rax;
constexpr Register frame = rbp;
constexpr Register stack = rsp;

constexpr Register arguments[] = {rdi, rsi, rdx, rcx, 8, 9};
// C does not preserve these. They start with the arguments.
constexpr Register volatile_words[] = {rdi, rsi, rdx, rcx, 8, 9, 10, 11};
// Those that C preserves come last, since the prologue must save them.
constexpr Register words[] = {rsi, 8, 9, 10, rdi, rdx, rcx, rbx, 12, 13, 14, 15};
constexpr uint32_t kept_by_c = 1U << rbx | 0xf000;

}  // namespace shinku::jit::processor
