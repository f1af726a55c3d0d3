N = 100000
[4, 40_000].each { |size| rows = Array.new(size) { [_1, _1 % 65_536, _1 * 0.25, "name#{_1}"] }
  p (N / size).times.sum { data = rows.each_with_object("".b) { |row, out| row.pack("Q>nEa12", buffer: out) }; size.times.sum { id, port, _, name = data.unpack("Q>nEZ12", offset: _1 * 30); id + port + name.size } + data.bytes.each_slice(30).count + data.unpack("w3 B16").size } }
