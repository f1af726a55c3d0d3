N = 750000
[12, 120_000].each { |size| a = (1..size).to_a
  p (N / size).times.sum { rows = a.each_slice(4).to_a; rows.transpose.flatten.rotate(3).zip(a, a.reverse).sum(&:last) + rows.first(20).product([1, 2]).size + a.values_at(0, -1, 2..5).sum + a.dup.fill(0, 2, 5).compact.size } }
