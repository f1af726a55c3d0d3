# The tests that cannot pass under qemu-user, by the reason. The start of a name will do, and a file with no names is
# left out whole.
"They run an emulator or a debugger, which would get the launcher, or filter system calls":
  shinku/tools/inside_test.rb:
    - native_break stops only in gdb
  shinku/machines_test.rb:
    - compiled code runs on the oldest processors
    - it interprets where memory may not become executable
    - close_others works without close_range

"qemu 7.2 aborts if a child that was forked among threads starts a thread":
  extensions/extensions_test.rb:
    - a forked child can use an extension that other threads were in
  jit/frames_test.rb:
    - a forked child runs and changes compiled code alone
  process/fork_test.rb:
  shinku/tools/flame_graph_test.rb:
    - it folds gems, and shows the thread or the process that is chosen
  shinku/tools/profiler_test.rb:
    - forked children are in their parent's profile
    - a child that outlives its parent
    - no sample's signal reaches a program that a child has become
    - a profiled block follows a fork too

"qemu ignores limits on memory, and its own memory counts as the program's":
  shinku/exhaustion_test.rb:
    - under a memory cap
    - once the space for compiled code is full
    - it sizes itself from the limits of its control group
    - memory outside the heap counts against that limit
    - it collects sooner under memory.high
  shinku/memory_test.rb:
    - abandoned fibers take bounded memory
  shinku/options_test.rb:
    - --gc-stress collects at every allocation
  shinku/limits_test.rb:
    - running out of
  shinku/machines_test.rb:
    - little is mapped that is not used

"A packed program starts itself, or another program for arm64, with no launcher":
  shinku/tools/pack_native_test.rb:
    - packed programs and scripts start
    - RbConfig.ruby is a Ruby with the pack's library and gems
  shinku/tools/pack_writing_test.rb:
    - other programs get what it has written
