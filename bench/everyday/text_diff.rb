N = 1000000
def distance(a, b) = (row = (0..b.size).to_a; a.each_char.with_index(1) { |x, i| last = row[0]; row[0] = i; b.size.times { |j| last, row[j + 1] = row[j + 1], [row[j] + 1, row[j + 1] + 1, last + (x == b[j] ? 0 : 1)].min } }; row.last)
[8, 800].each { |size| a = ("kitten é" * size)[0, size]; b = ("sitting " * size)[0, size]; p (N / size**2).times.sum { distance(a, b) + distance(b, a) } }
