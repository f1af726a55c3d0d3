N = 500000
WORDS = %w[the quick brown fox jumps över a lazy dog, and then sleeps. Nobody knows why]
[20, 200_000].each { |size| text = Array.new(size) { WORDS[_1 * _1 % 15] }.join(" ")
  p (N / size).times.sum { text.gsub(/(.{1,60})(\s+|\z)/, "\\1\n").lines(chomp: true).map { _1.strip.ljust(60) }.size + text.downcase.scan(/[[:alpha:]]+/).tally.max_by { _2 }[1] + text.split.each_cons(2).count { _1 < _2 } } }
