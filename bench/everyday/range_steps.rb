N = 1000000
[10, 100_000].each { |size| p (N / size).times.sum { 1.step(size, 3).sum + (0.0..size).step(2.5).count + (1..size).reverse_each.first(3).sum + ((1..size) % 4).to_a.size + size.downto(1).count(&:odd?) + (1..size).bsearch { _1 * _1 >= size } + ("a".."e").to_a.size + 7.clamp(..size) } }
