N = 100000
[10, 2000].each { |size| source = (1..size).map { "SET key#{_1} #{_1 * 7}\r\n" }.join
  p (N / size).times.sum { buffer = source.dup; n = 0; while (at = buffer.index("\r\n")); n += buffer.slice!(0, at + 2).chomp.split(" ", 3)[2].to_i; end; rest = source; (n += rest.getbyte(4); rest = rest[rest.index("\n") + 1..]) until rest.empty?; n } }
