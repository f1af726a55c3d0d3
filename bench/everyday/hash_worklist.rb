N = 300000
[10, 100_000].each { |size| jobs = (1..size).to_h { [_1, _1] }; seen = Set.new(1..size); sum = 0
  N.times { |i| id, cost = jobs.first; jobs.delete(id); jobs[size + i + 1] = cost; oldest = seen.first; seen.delete(oldest) << size + i + 1; sum += cost + oldest; jobs[-1] = 0; jobs.delete(-1) }
  p sum }
