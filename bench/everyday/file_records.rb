require "tmpdir"
N = 300000
Dir.mktmpdir { |dir| [20, 100_000].each { |size| path = "#{dir}/rows"
  p (N / size / 2).times.sum { File.open(path, "w") { |f| size.times { f.printf("%07d,", _1); f.print "row", 7; f << "\n" } }; n = File.readlines(path, chomp: true).size
    File.open(path, "rb") { |f| (size / 10).times { f.seek(_1 * 7919 % size * 13); n += f.read(7).to_i }; f.rewind; (size * 2).times { n += f.getc.size + f.getbyte } }; n } } }
