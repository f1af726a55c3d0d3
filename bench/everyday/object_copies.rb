N = 70000
class Node; attr_accessor :name, :tags, :kids; def initialize(n, kids = []) = (@name = "n#{n}"; @tags = {a: n, b: [1.5, nil]}; @kids = kids); def initialize_copy(o) = (@kids = o.kids.map(&:dup); @tags = o.tags.dup); end
[3, 30_000].each { |size| tree = Node.new(0, Array.new(size) { Node.new(_1) })
  p (N / size).times.sum { Marshal.load(Marshal.dump(tree)).kids.size + tree.clone(freeze: true).kids.size + Ractor.make_shareable(tree.dup).kids.size } }
