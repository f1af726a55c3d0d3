N = 600000
[8, 100_000].each { |size| a = Array.new(size) { "k#{_1 * 7 % size}" }; b = Array.new(size) { "k#{_1 * 2}" }
  p (N / size).times.sum { (a - b).size + (a & b).size + (a | b).size + (a + b).uniq.size + (a.intersect?(b) ? 1 : 0) } }
