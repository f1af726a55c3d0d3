N = 15000
[4, 500].each { |size| p (N / size).times.sum { Array.new(size) { |i| Thread.new(i) { |n| Thread.current[:id] = n; "job #{n}".size } }.sum(&:value) } }
