AllCops:
  TargetRubyVersion: 4.0
  NewCops: disable
  SuggestExtensions: false
  Exclude:
    - build*/**/*
    - test/**/fixtures/**/*

Metrics:
  Enabled: false

Layout/LineLength:
  Max: 120

# Style's cops rewrite one core method or one piece of syntax into another. That would change what the core library
# calls, what a test tests and what a benchmark measures.
Style:
  Exclude: &exact_code
    - src/core/**/*.rb
    - test/**/*.rb
    - bench/*.rb
Style/StringLiterals:
  EnforcedStyle: double_quotes
  Exclude: []
Style/StringLiteralsInInterpolation:
  EnforcedStyle: double_quotes
  Exclude: []
# These have exclusions of their own, which replace the department's.
Style/NumericPredicate:
  Enabled: false
Style/Documentation:
  Exclude: *exact_code
Style/FormatStringToken:
  Enabled: false
Style/MultilineBlockChain:
  Enabled: false

# Ruby chose the names of the core library's methods and parameters.
Naming:
  Exclude: *exact_code
Naming/FileName:
  Exclude: []
Naming/MethodParameterName:
  Enabled: false
Naming/PredicatePrefix:
  Enabled: false
Naming/VariableNumber:
  Enabled: false

# Tests do on purpose what these departments warn of.
Lint:
  Exclude: &tests
    - test/**/*.rb
Lint/Debugger:
  Exclude: []
Lint/RedundantCopDisableDirective:
  Enabled: false
Security:
  Exclude: *exact_code

# The core library defines what these cops ask others to use, with the signatures that Ruby prescribes.
Lint/BinaryOperatorWithIdenticalOperands:
  Exclude: *exact_code
Lint/BooleanSymbol:
  Exclude: *exact_code
Lint/DeprecatedClassMethods:
  Exclude: *exact_code
Lint/DuplicateMethods:
  Exclude: *exact_code
Lint/EmptyWhen:
  Exclude: *exact_code
Lint/FloatComparison:
  Exclude: *exact_code
Lint/IdentityComparison:
  Exclude: *exact_code
Lint/InheritException:
  Exclude: *exact_code
Lint/Loop:
  Exclude: *exact_code
Lint/MissingSuper:
  Exclude: *exact_code
Lint/NonLocalExitFromIterator:
  Exclude: *exact_code
Lint/RaiseException:
  Exclude: *exact_code
Lint/RedundantStringCoercion:
  Exclude: *exact_code
Lint/RescueException:
  Exclude: *exact_code
Lint/ShadowedException:
  Exclude: *exact_code
Lint/SuppressedException:
  Exclude: *exact_code
Lint/UnderscorePrefixedVariableName:
  Exclude: *exact_code
Lint/UnreachableLoop:
  Exclude: *exact_code
Lint/UnusedMethodArgument:
  Exclude: *exact_code
Lint/UselessMethodDefinition:
  Exclude: *exact_code

# Here spacing changes what is parsed, which is the subject of some tests.
Layout/HeredocIndentation:
  Exclude: *tests
Layout/SpaceAfterMethodName:
  Exclude: *tests
Layout/SpaceAfterNot:
  Exclude: *tests
Layout/SpaceAroundKeyword:
  Exclude: *tests
Layout/SpaceBeforeFirstArg:
  Exclude: *tests
