N = 200000
[5, 50_000].each { |size| p (N / size).times.sum { |i| (i..).lazy.map { _1 * 3 }.select(&:even?).reject { _1 % 5 == 0 }.flat_map { [_1, 1] }.with_index.map { |v, j| v + j }.take_while { _1 >= 0 }.first(size).last } }
