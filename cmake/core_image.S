// Embeds the compiled core library, which runs in place. The path is relative to the build folder.
  .section .rodata
  .balign 16
  .globl shinku_core_image, shinku_core_image_end
shinku_core_image:
  .incbin "generated/core.image"
shinku_core_image_end:

  .section .note.GNU-stack, "", %progbits
