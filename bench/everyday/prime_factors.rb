require "prime"
N = 30000
p N.times.sum { |i| (1_000_000 + i).prime_division.size + (i.prime? ? 1 : 0) }, Prime.each(N * 30).count
