# For code whose exact calls and syntax matter: the core library, the tests and the benchmarks.
inherit_from: .rubocop.yml

# Most of these cops rewrite one core method, or one piece of syntax, into another.
Style:
  Enabled: false
Style/StringLiterals:
  Enabled: true
Style/StringLiteralsInInterpolation:
  Enabled: true

# Ruby chose the names of the core methods, and `eval` and `open` are among them.
Naming:
  Enabled: false
Naming/FileName:
  Enabled: true
Security:
  Enabled: false

# A core method opens with a run of argument checks, which reads best unbroken.
Layout/EmptyLineAfterGuardClause:
  Enabled: false

# `x != x` finds NaN, and `stack.pop > stack.pop` compares two values.
Lint/BinaryOperatorWithIdenticalOperands:
  Enabled: false
