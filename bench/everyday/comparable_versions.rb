N = 100000
[10, 10_000].each { |size| texts = Array.new(size) { "#{_1 % 7}.#{_1 * 31 % 23}.#{_1}#{".pre" if _1 % 9 == 0}" }; wanted = Gem::Requirement.new("~> 3.2", "!= 3.5.1")
  p (N / size).times.sum { versions = texts.map { Gem::Version.new(_1) }.sort; versions.count { wanted.satisfied_by?(_1) } + versions.max.segments.size } }
