They expect a search to time out, which here ends sooner:
  - TestRegexp#test_bug_20453
  - TestRegexp#test_bug_20886
They read Unicode's files from CRuby's source tree, and only the first to run notices that they are missing:
  - TestCaseFold#*
