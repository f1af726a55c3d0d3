inherit_from: ../../.rubocop.yml

# The interface that extconf.rb files expect: global variables, and names such as have_func.
Style/GlobalVars:
  Enabled: false
Style/SpecialGlobalVars:
  Enabled: false
Naming/PredicatePrefix:
  Enabled: false
Naming/PredicateMethod:
  Enabled: false
