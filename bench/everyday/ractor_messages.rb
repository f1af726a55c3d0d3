Warning[:experimental] = false
N = 200000
[4, 4000].each { |size| port = Ractor::Port.new; worker = Ractor.new(port) { |out| while (rows = Ractor.receive); out << rows.sum { _1[:name].size }; end }; rows = Array.new(size) { {id: _1, name: "row #{_1}"} }
  p (N / size / 2).times.sum { worker << rows; port.receive }; worker << nil; worker.join }
