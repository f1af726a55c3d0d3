N = 100000
[10, 100_000].each { |size| times = Array.new(size) { Time.at(1_600_000_000 + _1 * 7919 % size * 61, _1 % 1000, :millisecond, in: "UTC") }
  p (N / size).times.sum { times.sort.each_cons(2).sum { |a, b| b - a }.to_i + times.group_by { Time.utc(_1.year, _1.month, _1.day) }.size + times.map(&:round).uniq.size + times.count { (times[0]..times[0] + 3600).cover?(_1) } + (Time.now > times.max ? 1 : 0) } }
