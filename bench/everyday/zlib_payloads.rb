require "zlib"; require "rubygems/package"; require "stringio"
N = 100000
[5, 20_000].each { |size| text = (1..size).map { "#{_1},GET,/items/#{_1 % 977},200\n" }.join
  p (N / size / 2).times.sum { io = StringIO.new("".b); Gem::Package::TarWriter.new(io) { |tar| tar.add_file_simple("log", 0o644, text.size) { _1.write(text) } }; n = 0; Gem::Package::TarReader.new(StringIO.new(Zlib.gunzip(Zlib.gzip(io.string)))).each { n += _1.read.size }; n + Zlib.inflate(Zlib.deflate(text)).size } }
