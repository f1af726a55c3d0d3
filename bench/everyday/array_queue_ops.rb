N = 2000000
[10, 100_000].each { |size| queue = (1..size).to_a; sum = 0
  N.times { |i| queue.push(i); sum += queue.shift; queue.unshift(queue.pop) if i % 3 == 0; sum += queue.last(2).size + queue.first }
  p sum }
