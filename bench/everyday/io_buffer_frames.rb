Warning[:experimental] = false
N = 600000
[16, 65_536].each { |size| buffer = IO::Buffer.new(size * 16)
  p (N / size).times.sum { size.times { buffer.set_value(:U32, _1 * 16, _1); buffer.set_values(%i[u16 f64], _1 * 16 + 4, [7, 0.5]) }; size.times.sum { buffer.get_value(:U32, _1 * 16) + buffer.slice(_1 * 16, 8).get_string(4, 2).size } } }
