# The tests that cannot pass under qemu-user, by the reason. A file with no names is left out whole.
"They run an emulator or a debugger for x86-64, or filter system calls":
  shinku/machines_test.rb:
    - compiled code runs on the oldest x86-64 processors
    - it interprets where memory may not become executable
    - close_others works without close_range
