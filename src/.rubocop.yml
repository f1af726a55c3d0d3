inherit_from: ../.rubocop_exact.yml

# The core library defines what these cops ask others to use, with the signatures and behaviour that Ruby prescribes.
Lint/BooleanSymbol: { Enabled: false }
Lint/DeprecatedClassMethods: { Enabled: false }
Lint/DuplicateMethods: { Enabled: false }
Lint/EmptyWhen: { Enabled: false }
Lint/FloatComparison: { Enabled: false }
Lint/IdentityComparison: { Enabled: false }
Lint/InheritException: { Enabled: false }
Lint/Loop: { Enabled: false }
Lint/MissingSuper: { Enabled: false }
Lint/NonLocalExitFromIterator: { Enabled: false }
Lint/RaiseException: { Enabled: false }
Lint/RedundantStringCoercion: { Enabled: false }
Lint/RescueException: { Enabled: false }
Lint/ReturnInVoidContext: { Enabled: false }
Lint/ShadowedException: { Enabled: false }
Lint/SuppressedException: { Enabled: false }
Lint/UnderscorePrefixedVariableName: { Enabled: false }
Lint/UnreachableLoop: { Enabled: false }
Lint/UnusedMethodArgument: { Enabled: false }
Lint/UselessMethodDefinition: { Enabled: false }
Lint/Void: { Enabled: false }
