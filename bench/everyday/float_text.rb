N = 200000
[10, 100_000].each { |size| values = Array.new(size) { Math.sin(_1 + 1) * 10**(_1 % 12 - 4) }
  p (N / size).times.sum { values.join(" ").split.sum { Float(_1).abs.floor(3) + _1.to_f.round(1) }.to_i + values.sum { _1.divmod(0.7)[0] } } }
