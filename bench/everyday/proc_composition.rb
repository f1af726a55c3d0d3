N = 150000
def scale(by, x) = by * x
add = ->(a, b, c) { a + b + c }; table = {1 => 2, 2 => 3}
p N.times.sum { |i| f = add.curry[1][i] >> method(:scale).curry[2] >> :succ.to_proc; f.(3) + [1, 2].map(&table).sum + [i].map(&1.method(:+))[0] + Integer.instance_method(:-).bind_call(i, 1) + i.then { _1 + 1 } }
