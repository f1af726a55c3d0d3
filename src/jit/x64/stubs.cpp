// The routines that all compiled code shares. They save the registers in the order of their numbers, where the
// collector sees them too.
//
// shinku_exit_stub: the exit's offset was pushed before the call, and rax holds the result of a call, if any.
// shinku_preserving_stub: calls the function in rax with four words that were pushed, first to last, and pops them.
// shinku_word_preserving_stub: the same, for where no register holds a double.
// shinku_tier_up_stub: calls shinku_consider_tier_up, and keeps every register but rax.
asm(R"(
  .intel_syntax noprefix
  .pushsection .text

  .macro shinku_each_register word_action, double_action
  .set shinku_offset, 0
  .irp name, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15
  .if shinku_offset != 0 && shinku_offset != 32 && shinku_offset != 40
  \word_action \name
  .endif
  .set shinku_offset, shinku_offset + 8
  .endr
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14
  \double_action xmm\number
  .set shinku_offset, shinku_offset + 8
  .endr
  .endm
  .macro shinku_save_word name
  mov [rsp + shinku_offset], \name
  .endm
  .macro shinku_save_double name
  movsd [rsp + shinku_offset], \name
  .endm
  .macro shinku_restore_word name
  mov \name, [rsp + shinku_offset]
  .endm
  .macro shinku_restore_double name
  movsd \name, [rsp + shinku_offset]
  .endm

  .macro shinku_skip name
  .endm

  .macro shinku_open_stub name, double_action=shinku_save_double
  .globl \name
  .type \name, @function
\name:
  push rbp
  mov rbp, rsp
  sub rsp, 256
  and rsp, -16
  shinku_each_register shinku_save_word, \double_action
  .endm

  shinku_open_stub shinku_exit_stub
  mov rdi, rsp
  mov esi, [rbp + 16]
  mov rdx, [rbp]
  mov rcx, rax
  call shinku_deoptimize
  leave
  ret 8
  .size shinku_exit_stub, . - shinku_exit_stub

  .macro shinku_preserving name, save_double, restore_double
  shinku_open_stub \name, \save_double
  mov rdi, [rbp + 40]
  mov rsi, [rbp + 32]
  mov rdx, [rbp + 24]
  mov rcx, [rbp + 16]
  call rax
  shinku_each_register shinku_restore_word, \restore_double
  leave
  ret 32
  .size \name, . - \name
  .endm
  shinku_preserving shinku_preserving_stub, shinku_save_double, shinku_restore_double
  shinku_preserving shinku_word_preserving_stub, shinku_skip, shinku_skip

  shinku_open_stub shinku_tier_up_stub
  mov rdi, [rbp]
  call shinku_consider_tier_up
  shinku_each_register shinku_restore_word, shinku_restore_double
  leave
  ret
  .size shinku_tier_up_stub, . - shinku_tier_up_stub

  .popsection
  .att_syntax
)");
