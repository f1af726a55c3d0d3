// Embeds the compiled core library, which runs in place. The paths are relative to the build folder.
  .section .rodata
  .balign 16
  .globl shinku_core_image, shinku_core_image_end
shinku_core_image:
  .incbin "generated/core.image"
shinku_core_image_end:

  .globl shinku_compiler_identity
shinku_compiler_identity:
  .incbin "generated/compiler.identity"
  .byte 0

  .section .note.GNU-stack, "", %progbits
