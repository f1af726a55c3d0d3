require "socket"
N = 40000
[2, 100].each { |size| pairs = Array.new(size) { UNIXSocket.pair }; ends = pairs.map(&:last); buffer = +""
  p N.times.sum { |i| pairs[i % size][0].write_nonblock("ping #{i}"); IO.select(ends, nil, nil, 1)[0].sum { |io| io.read_nonblock(16_384, buffer).size + (io.read_nonblock(16, exception: false) == :wait_readable ? 1 : 0) } } }
