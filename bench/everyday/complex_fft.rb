N = 60000
def fft(v) = v.size == 1 ? v : (even, odd = v.partition.with_index { |_, i| i.even? }.map { fft(_1) }; odd = odd.each_with_index.map { |x, k| x * Complex.polar(1, -2 * Math::PI * k / v.size) }; even.zip(odd).map { _1 + _2 } + even.zip(odd).map { _1 - _2 })
[16, 16_384].each { |size| wave = Array.new(size) { Complex(Math.sin(_1), 0) }; p (N / size).times.sum { fft(wave).map(&:abs).max.round } }
