N = 200000
[50, 20_000].each { |size| r = Random.new(1); list = Array.new(size) { _1 * 10 }
  N.times { v = r.rand(size * 10); list.insert(list.bsearch_index { _1 >= v } || list.size, v); list.delete_at(r.rand(size)) }
  p list.sum }
