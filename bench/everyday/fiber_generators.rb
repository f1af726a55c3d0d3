N = 100000
def walk(n, &) = n < 2 ? yield(n) : (walk(n / 2, &); walk(n - n / 2, &))
[3, 30_000].each { |size| p (N / size).times.sum { leaves = to_enum(:walk, size); f = Fiber.new { |x| loop { x = Fiber.yield(x + 1) } }; n = 0; loop { n += f.resume(leaves.next) }; n } }
