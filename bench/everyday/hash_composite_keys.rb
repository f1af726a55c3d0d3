N = 150000
Cell = Struct.new(:x, :y); Key = Data.define(:id, :kind)
[4, 300].each { |side| grid = Hash.new(0); cells = {}; keys = {}
  N.times { |i| x = i % side; y = i / side % side; grid[[x, y]] += 1; cells[Cell.new(x, y)] = i; keys[Key.new(x + y, :a)] = i }
  p grid.size + cells.size + keys.size }
