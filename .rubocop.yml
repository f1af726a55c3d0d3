# Folders with other needs have their own .rubocop.yml, which builds on this one.
AllCops:
  TargetRubyVersion: 4.0
  NewCops: disable
  SuggestExtensions: false
  Exclude:
    - build*/**/*
    - bench/everyday/*
    - test/**/fixtures/**/*

Bundler/GemFilename:
  Exclude:
    - src/**/*

Metrics:
  Enabled: false

Layout/LineLength:
  Max: 120

# A directive may be needed under one folder's settings and not another's.
Lint/RedundantCopDisableDirective:
  Enabled: false

Naming/MethodParameterName:
  Enabled: false
Naming/VariableNumber:
  Enabled: false

Style/FormatStringToken:
  Enabled: false
Style/MultilineBlockChain:
  Enabled: false
Style/NumericPredicate:
  Enabled: false
Style/StringLiterals:
  EnforcedStyle: double_quotes
Style/StringLiteralsInInterpolation:
  EnforcedStyle: double_quotes
