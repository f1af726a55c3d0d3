inherit_from: ../.rubocop.yml

# The scripts run on the build's Ruby.
AllCops:
  TargetRubyVersion: 3.1
