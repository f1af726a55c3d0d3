require "tsort"
N = 100000
class Graph < Hash; include TSort; alias tsort_each_node each_key; def tsort_each_child(node, &) = fetch(node).each(&); end
[10, 50_000].each { |size| g = Graph[(0...size).map { |i| ["t#{i}", [i / 2, i / 3, i / 7].uniq.reject { _1 == i }.map { "t#{_1}" }] }]; p (N / size).times.sum { g.tsort.size + g.strongly_connected_components.size } }
