// The accesses that ThreadSanitizer is not to report. It checks all others, such as those to a program's objects.
#ifdef __SANITIZE_THREAD__

extern "C" [[gnu::visibility("default")]] const char* __tsan_default_suppressions() {
  return
      // Counters and profiles for the JIT, which may lose an update.
      "race_top:^shinku::interpret(\n"
      "race_top:op_loop(\n"
      "race_top:take_back_edge\n"
      "race:has_warmed_up\n"
      "race_top:note(\n"
      "race_top:note_spread\n"
      // Caches and the runtime's tables. They are published whole, and read with no lock.
      "race:store_site\n"
      "race:fill_cache\n"
      "race:new_constant_cache\n"
      "race:make_plan\n"
      "race:Unit::symbol\n"
      "race:Hash::store_identical\n"
      "race:constant_watchpoint\n"
      "race:find_record\n"
      "race:table_of_slowly\n"
      "race:Watchpoint::start_firing\n"
      // An object's class and frozenness, which dispatch reads before any claim.
      "race_top:shape_id_of\n"
      "race_top:is_frozen\n"
      "race_top:plain_array\n"
      "race_top:is_inline_hit\n"
      // Two threads may both log one object.
      "race_top:record_stores\n"
      // The end of the heap, which only grows.
      "race_top:find_allocated_cell\n";
}

#endif
