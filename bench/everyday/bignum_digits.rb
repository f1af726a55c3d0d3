N = 100000
[30, 20_000].each { |size| p (N / size).times.sum { |i| f = (1..size).inject(:*) + i; text = f.to_s; f.digits.first(5).sum + text.size + Integer.sqrt(f).bit_length + (text.to_i == f ? 1 : 0) + 7.pow(size + i, 2**127 - 1) % 10 + f.gcd(3**size).to_s(36).size } }
