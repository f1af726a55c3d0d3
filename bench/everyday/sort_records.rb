N = 100000
Person = Struct.new(:name, :city, :age)
[10, 100_000].each { |size| people = Array.new(size) { Person.new("n#{_1 * 7919 % size}", %w[Oslo Rome Bern][_1 % 3], _1 * 31 % 90) }
  p (N / size).times.sum { people.sort_by { [_1.city, -_1.age, _1.name] }[0].age + people.sort { |a, b| a.name <=> b.name }[-1].age + people.max_by(3, &:age).size + people.map(&:name).sort.first.size + people.minmax_by(&:name)[0].age } }
