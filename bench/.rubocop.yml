inherit_from: ../.rubocop.yml

# The benchmarks and their runner also run on older Rubies.
AllCops:
  TargetRubyVersion: 3.1
