N = 3000000
[52, 500_000].each { |size| r = Random.new(3); deck = (1..size).to_a
  p (N / size).times.sum { deck.shuffle(random: r).first + deck.sample(5, random: r).sum + r.rand(1..6) + r.bytes(size).getbyte(0) + (r.rand(1.0..2.0) * 10).to_i } }
