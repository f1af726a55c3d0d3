They need `callcc`, which is absent by design:
  - TestArray*#test_*_with_callcc
  - TestEnumerable#test_callcc
  - TestHash*#test_callcc*
They need a compacting collector:
  - TestIOBuffer#test_bug_21210
  - TestProcess#test_warmup_run_major_gc_and_compact
  - TestWeakKeyMap#test_compaction
  - TestWeakMap#test_compaction
They look at the sizes of CRuby's slots, or at the flags in a dump of its objects:
  - TestFileExhaustive#test_expand_path_memsize
  - TestGc#test_old_to_young_reference
  - TestObject#test_remove_instance_variable_re_embed
  - TestProcess#test_warmup_precompute_string_coderange
  - TestProcess#test_warmup_promote_all_objects_to_oldgen
  - TestString#test_uplus_minus
  - TestString*#test_string_interpolations_across_heaps_get_embedded
  - TestStruct::*#test_larger_than_largest_pool
They test the name, the tuning or the page and slot counts of CRuby's collector:
  - TestGc#test_gc_config_implementation
  - TestGc#test_gc_parameter
  - TestGc#test_heaps_grow_independently
  - TestGc#test_latest_gc_info
  - TestGc#test_latest_gc_info_weak_references_count
  - TestGc#test_start_immediate_sweep
  - TestGc#test_stat
  - TestGc#test_stat_heap_all
  - TestGc#test_stat_heap_constraints
  - TestGc#test_thrashing_for_young_objects
  - TestProcess#test_warmup_frees_pages
It needs an extension that exists only in CRuby's build tree:
  - TestFile#test_stat
It expects gaps between the ids of CRuby's Symbols:
  - TestObjectSpace#test_id2ref_invalid_symbol_id
It expects the warning about CRuby's limit of eight shapes for a class:
  - TestObject#test_max_shape_variation_with_performance_warnings
