N = 60000
def deprecated = caller_locations(1, 1)[0].then { "#{File.basename(_1.path)}:#{_1.lineno} #{_1.label}" }.size
def nest(n, &) = n == 0 ? yield : nest(n - 1, &)
[5, 200].each { |depth| p nest(depth) { N.times.sum { |i| deprecated + caller(0, 3).size + (i % 20 == 0 ? caller.size.clamp(0, 5) : 0) + __method__.to_s.size } } }
