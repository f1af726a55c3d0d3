N = 250000
Money = Data.define(:cents, :currency) { def +(other) = with(cents: cents + other.cents) }
Row = Struct.new(:id, :name, :price, keyword_init: true)
p N.times.sum { |i| m = Money.new(cents: i, currency: :eur) + Money.new(5, :eur); r = Row.new(id: i, name: "x", price: m); r[:id] += 1; r.to_h.size + r.to_a.size + (r == r.dup ? 1 : 0) + m.to_h[:cents] + (i % 10 == 0 ? r.inspect.size : 0) + r.dig(:price).cents }
