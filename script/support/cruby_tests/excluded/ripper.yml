They read the trace of the tables of CRuby's LALR parser:
  - TestRipper::Ripper*#test_yydebug_ident
  - TestRipper::Ripper*#test_yydebug_string
