// The routines that all compiled code shares. They save the registers in the order of processor.h's numbers, where the
// collector sees them too.
//
// shinku_exit_stub: w15 holds the exit's offset, and x0 the result of a call, if any.
// shinku_preserving_stub: calls the function in x10 with x12 to x15, and leaves its result in x10.
// shinku_word_preserving_stub: the same, for where no register holds a double.
// shinku_tier_up_stub: calls shinku_consider_tier_up in the same way.
asm(R"(
  .pushsection .text

  .macro shinku_words op
  \op x0, x1, [sp, 0]
  \op x2, x3, [sp, 16]
  \op x4, x5, [sp, 32]
  \op x6, x7, [sp, 48]
  \op x8, x9, [sp, 64]
  \op x19, x20, [sp, 80]
  \op x21, x22, [sp, 96]
  \op x23, x24, [sp, 112]
  .endm

  .macro shinku_doubles op
  \op d0, d1, [sp, 128]
  \op d2, d3, [sp, 144]
  \op d4, d5, [sp, 160]
  \op d6, d7, [sp, 176]
  \op d16, d17, [sp, 192]
  \op d18, d19, [sp, 208]
  \op d20, d21, [sp, 224]
  \op d22, d23, [sp, 240]
  .endm

  .macro shinku_skip op
  .endm

  .macro shinku_open_stub name, doubles
  .balign 4
  .globl \name
  .type \name, %function
\name:
  stp x29, x30, [sp, -16]!
  mov x29, sp
  sub sp, sp, 256
  shinku_words stp
  \doubles stp
  .endm

  .macro shinku_close_stub name
  mov sp, x29
  ldp x29, x30, [sp], 16
  ret
  .size \name, . - \name
  .endm

  .macro shinku_restore_and_close name, doubles
  mov x10, x0
  shinku_words ldp
  \doubles ldp
  shinku_close_stub \name
  .endm

  shinku_open_stub shinku_exit_stub, shinku_doubles
  mov x3, x0
  mov x0, sp
  mov w1, w15
  ldr x2, [x29]
  bl shinku_deoptimize
  shinku_close_stub shinku_exit_stub

  .macro shinku_preserving name, doubles
  shinku_open_stub \name, \doubles
  mov x0, x12
  mov x1, x13
  mov x2, x14
  mov x3, x15
  blr x10
  shinku_restore_and_close \name, \doubles
  .endm

  shinku_preserving shinku_preserving_stub, shinku_doubles
  shinku_preserving shinku_word_preserving_stub, shinku_skip

  shinku_open_stub shinku_tier_up_stub, shinku_doubles
  ldr x0, [x29]
  bl shinku_consider_tier_up
  shinku_restore_and_close shinku_tier_up_stub, shinku_doubles

  .popsection
)");
