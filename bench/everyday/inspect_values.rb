N = 80000
class Account; def initialize(i) = (@id = i; @tags = Set[:a, "b c"]; @range = 1..i; @at = Time.at(i).utc; @share = Rational(i, 7)); end
[2, 20_000].each { |size| rows = Array.new(size) { {id: _1, "name" => "é\t#{_1}", "odd key": [nil, 1.5, :+], account: Account.new(_1)} }; p (N / size / 2).times.sum { rows.inspect.count(",") } }
