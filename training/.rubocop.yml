inherit_from: ../.rubocop_exact.yml
