They test YARV's instructions, or turn off those that it specializes:
  - TestMethod#test_body
  - TestRubyOptimization#test_opt_case_dispatch
  - TestRubyOptimization#test_opt_duparray_send_include_p
  - TestRubyOptimization#test_opt_new
  - TestRubyOptimization#test_opt_newarray_send_include_p
  - TestRubyOptimization#test_peephole_array_freeze*
  - TestRubyOptimization#test_peephole_hash_freeze*
  - TestRubyOptimization#test_peephole_string_literal_range
  - TestSetTraceFunc#test_class
  - TestSetTraceFunc#test_set_trace_func
  - TestSetTraceFunc#test_thread_trace
  - TestSetTraceFunc#test_tracepoint
  - TestSetTraceFunc#test_tracepoint_opt_invokebuiltin_delegate_leave
They turn on the tail calls of YARV's compiler:
  - TestRubyOptimization#test_tailcall_condition_block
  - TestRubyOptimization#test_tailcall_not_to_grow_stack
They test Ruby::Box, which is absent:
  - TestBox#*
They measure the buffer of a String:
  - TestRubyOptimization#test_string_freeze_saves_memory
They test compaction, and no object moves:
  - TestEval#test_outer_local_variable_under_gc_compact_stress
  - TestMethod#test_hash_does_not_change_after_compaction
  - TestProc#test_hash_does_not_change_after_compaction
They read CRuby's statistics of its hooks:
  - TestSetTraceFunc#test_stat_exists
  - TestSetTraceFunc#test_tracepoint_garbage_collected_when_disable
They count the lines of CRuby's own core library:
  - TestSetTraceFunc#test_tp_ractor_local_untargeted
  - TestSetTraceFunc#test_tracepoint_nested_enabled_with_target
They size CRuby's two stacks, one of which is YARV's:
  - TestStack#test_relative_stack_sizes
  - TestStack#test_vm_stack_size
  - TestThread#test_machine_stack_size
  - TestThread#test_stack_size
  - TestThread#test_vm_machine_stack_size
  - TestException#test_too_many_args_in_eval
