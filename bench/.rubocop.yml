inherit_from: ../.rubocop_exact.yml

# The benchmarks and their runner also run on older Rubies.
AllCops:
  TargetRubyVersion: 3.1
