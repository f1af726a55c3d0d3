They read the trace of the tables of CRuby's LALR parser:
  - TestRipper::Ripper*#test_yydebug_ident
  - TestRipper::Ripper*#test_yydebug_string
  - TestRubyOptions#test_dump_yydebug_with_rflag
They expect the report of a crash to list YARV's control frames:
  - TestRubyOptions#test_segv_test
  - TestRubyOptions#test_segv_loaded_features
  - TestRubyOptions#test_segv_setproctitle
  - TestRubyOptions#test_crash_report
  - TestRubyOptions#test_crash_report_executable_path
  - TestRubyOptions#test_crash_report_script
  - TestRubyOptions#test_crash_report_script_path
It tests that CRuby can free its own memory at exit, for leak checkers:
  - TestRubyOptions#test_free_at_exit_env_var
It needs RubyVM::AbstractSyntaxTree:
  - TestParse#test_define_singleton_error
