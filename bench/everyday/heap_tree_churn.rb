N = 670000
Entry = Struct.new(:key, :payload, :next)
[1000, 500_000].each { |size| slots = Array.new(size) { Entry.new(_1, "v#{_1}") }
  N.times { |i| at = i * 7919 % size; slots[at] = Entry.new(i, "v#{i}", i.even? ? [at, {n: i}] : nil) }
  p slots.sum(&:key) }
