# Ruby's values and frames in gdb:  gdb -x PREFIX/lib/shinku/shinku/shinku.gdb --args shinku script.rb
# Each command runs code in the stopped thread, so it needs a live process.

handle SIGVTALRM SIGPROF SIGPIPE nostop noprint pass

define rb-print
  call (void) shinku_print_value((unsigned long) ($arg0))
end
document rb-print
Prints a Value or a VALUE as Ruby's `inspect` does: rb-print EXPRESSION
end

define rb-self
  call (void) shinku_print_self()
end
document rb-self
Prints `self` of the innermost Ruby frame.
end

define rb-backtrace
  call (void) shinku_print_backtrace()
end
document rb-backtrace
Prints this thread's Ruby backtrace, with compiled and inlined frames.
end
