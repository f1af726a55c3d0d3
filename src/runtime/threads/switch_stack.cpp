// Moving between native stacks, on each processor.
#include <algorithm>

#include "runtime/threads/native_stack.h"

#if defined(__x86_64__)

asm(R"(
  .pushsection .text
  .globl shinku_call_on_stack, shinku_switch_stack
  .type shinku_call_on_stack, @function
shinku_call_on_stack:
  .cfi_startproc
  .cfi_undefined rip
  push %rbp
  push %rbx
  mov %rsp, %rbx
  test %rdx, %rdx
  cmovnz %rdx, %rsp
  and $-16, %rsp
  xor %ebp, %ebp
  call *%rsi
  mov %rbx, %rsp
  pop %rbx
  pop %rbp
  ret
  .cfi_endproc
  .size shinku_call_on_stack, . - shinku_call_on_stack

  .type shinku_switch_stack, @function
shinku_switch_stack:
  .irp register, rbp, rbx, r12, r13, r14, r15
  push %\register
  .endr
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  .irp register, r15, r14, r13, r12, rbx, rbp
  pop %\register
  .endr
  ret
  .size shinku_switch_stack, . - shinku_switch_stack
  .popsection
)");

void* shinku::prepare_stack(char* stack_base, void (*entry)()) {
  constexpr size_t saved_register_count = 6;
  auto* top = reinterpret_cast<uintptr_t*>(stack_base);
  *--top = 0;  // The entry's return address.
  *--top = reinterpret_cast<uintptr_t>(entry);
  top -= saved_register_count;
  std::fill_n(top, saved_register_count, 0);
  return top;
}

#elif defined(__aarch64__)

// The compiler may keep a reference in d8 to d15 too, so the collector must find those on a suspended stack.
asm(R"(
  .pushsection .text
  .balign 4
  .globl shinku_call_on_stack, shinku_switch_stack, shinku_start_stack
  .type shinku_call_on_stack, %function
shinku_call_on_stack:
  .cfi_startproc
  .cfi_undefined x30
  stp x29, x30, [sp, #-32]!
  str x19, [sp, #16]
  mov x19, sp
  cmp x2, #0
  csel x2, x19, x2, eq
  and sp, x2, #-16
  mov x29, #0
  blr x1
  mov sp, x19
  ldr x19, [sp, #16]
  ldp x29, x30, [sp], #32
  ret
  .cfi_endproc
  .size shinku_call_on_stack, . - shinku_call_on_stack

  .macro each_saved_pair instruction
  \instruction x29, x30, [sp]
  \instruction x19, x20, [sp, #16]
  \instruction x21, x22, [sp, #32]
  \instruction x23, x24, [sp, #48]
  \instruction x25, x26, [sp, #64]
  \instruction x27, x28, [sp, #80]
  \instruction d8, d9, [sp, #96]
  \instruction d10, d11, [sp, #112]
  \instruction d12, d13, [sp, #128]
  \instruction d14, d15, [sp, #144]
  .endm

  .type shinku_switch_stack, %function
shinku_switch_stack:
  sub sp, sp, #160
  each_saved_pair stp
  mov x2, sp
  str x2, [x0]
  mov sp, x1
  each_saved_pair ldp
  add sp, sp, #160
  ret
  .size shinku_switch_stack, . - shinku_switch_stack

  .type shinku_start_stack, %function
shinku_start_stack:
  mov x30, #0
  br x19
  .size shinku_start_stack, . - shinku_start_stack
  .popsection
)");

// Jumps to the function in x19, with no return address.
extern "C" void shinku_start_stack();

void* shinku::prepare_stack(char* stack_base, void (*entry)()) {
  constexpr size_t saved_register_count = 20;
  auto* top = reinterpret_cast<uintptr_t*>(stack_base) - saved_register_count;
  std::fill_n(top, saved_register_count, 0);
  top[1] = reinterpret_cast<uintptr_t>(shinku_start_stack);
  top[2] = reinterpret_cast<uintptr_t>(entry);
  return top;
}

#endif
