require "matrix"
N = 600000
[3, 40].each { |size| m = Matrix.build(size) { |r, c| r == c ? size + 1.0 : (r * 7 + c * 3) % 5 / 4.0 }; v = Vector[*1..size]
  p (N / size**3).times.sum { ((m * m.transpose + m).trace + m.inverse[0, 0] + m.lup.solve(v).norm + (m * v).sum).round } }
