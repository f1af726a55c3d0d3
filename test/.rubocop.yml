inherit_from: ../.rubocop_exact.yml

# Tests do on purpose what this department warns of.
Lint: { Enabled: false }
Lint/Debugger: { Enabled: true }

# Here spacing changes what is parsed, which is the subject of some tests.
Layout/ClosingHeredocIndentation: { Enabled: false }
Layout/HeredocIndentation: { Enabled: false }
Layout/SpaceAfterMethodName: { Enabled: false }
Layout/SpaceAfterNot: { Enabled: false }
Layout/SpaceAroundKeyword: { Enabled: false }
Layout/SpaceBeforeFirstArg: { Enabled: false }
