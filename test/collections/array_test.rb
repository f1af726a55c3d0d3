# frozen_string_literal: true

require_relative "../test_helper"

test "an Array agrees with a model through random changes at both ends and in the middle" do
  random = Random.new(7)
  array = []
  model = {}
  low = high = 0
  3000.times do |step|
    case random.rand(6)
    when 0, 1 then array.push(model[(high += 1) - 1] = "v#{step}")
    when 2 then array.unshift(model[low -= 1] = "v#{step}")
    when 3 then assert_equal model[high -= 1], array.pop if low < high
    when 4 then assert_equal model[(low += 1) - 1], array.shift if low < high
    else array.insert(array.size / 2, :extra).delete_at((array.size - 1) / 2)
    end
  end
  assert_equal (low...high).map { |index| model[index] }, array
end

test "indexing takes positions, lengths, Ranges and steps" do
  array = %i[a b c d e]
  assert_equal [:e, nil, nil], [array[-1], array[5], array[-6]]
  assert_equal [%i[b c], [], nil], [array[1, 2], array[5, 1], array[6, 1]]
  assert_equal [%i[b c d], %i[a b], %i[d e]], [array[1...-1], array[..1], array[3..]]
  assert_equal [%i[a c e], %i[e c a]], [array[(0..).step(2)], array[(-1..0) % -2]]
  assert_equal [:a, :e, nil, nil], array.values_at(0, 4..6)
  assert_raises(IndexError, "index 9 outside of array bounds: -5...5") { array.fetch(9) }
end

test "assignment fills gaps with nil and may splice an Array into itself" do
  array = [1, 2]
  array[4] = 5
  array[1, 1] = array
  assert_equal [1, 1, 2, nil, nil, 5, nil, nil, 5], array
  array[1..-2] = []
  assert_equal [1, 5, 1, 5], array.concat(array)
  assert_equal [1, 0, 0, 0, 0, 0], array.fill(0, 1, 5)
  assert_raises(IndexError, "index -9 too small for array; minimum: -6") { array[-9] = 1 }
  assert_raises(FrozenError) { array.freeze << 1 }
end

test "absurd sizes raise" do
  assert_raises(ArgumentError) { Array.new(2**62) }
  assert_raises(ArgumentError) { [1, 2] * (2**61) }
  assert_raises(IndexError) { [][2**62] = 1 }
  assert_raises(RangeError) { Array.new(300, 0).then { |row| row.product(*[row] * 9) } }
end

test "a block may resize the Array that it walks" do
  array = [1, 2, 3]
  assert_equal([1, 2, 3, 9], array.map { |number| number.tap { array << 9 if number == 1 } })
  seen = []
  array.reverse_each { |number| seen << number && array.clear }
  assert_equal [9], seen
  array = [1, 2, 3, 4]
  assert_raises(RuntimeError) { array.reject! { |number| number == 3 ? raise("stop") : number == 1 } }
  assert_equal [2, 3, 4], array
end

test "sorting orders numbers of any spread, and Strings" do
  random = Random.new(1)
  [Array.new(600) { random.rand((-2**61)..(2**61)) }, Array.new(600) { random.rand - 0.5 },
   Array.new(600) { random.rand(9) }, Array.new(90) { random.rand(999).to_s }].each do |array|
    sorted = array.sort
    assert(sorted.each_cons(2).all? { |left, right| left <= right })
    assert_equal array.tally, sorted.tally
    assert_equal(sorted.reverse, array.sort { |left, right| right <=> left })
  end
  assert_equal %w[a bb ccc], %w[ccc a bb].sort_by(&:size)
  assert_raises(ArgumentError) { [1, "a"].sort }
  assert_raises(ArgumentError) { [1.0, Float::NAN].sort }
end

test "sum adds up the first exact terms before it adds a Float that it starts with" do
  terms = [Rational(50, 7), 83, 11]
  start = 0.48603349033415555
  assert_equal [start + terms.sum] * 2, [terms.sum(start), terms.sum(start) { it }]
  assert_equal 101.6288906331913, terms.each.sum(start)
  assert_equal 6.569765454828441e+16, [61, 2.64153600485881e+16].sum(3.928229449969625e+16)
  assert_equal ["-0.0", "0.0", "1.5+2i"], [[].sum(-0.0), [0].sum(-0.0), [1, 2i].sum(0.5)].map(&:to_s)
end

test "reverse and compact take Arrays of any length" do
  [*0..13, 3000].each do |length|
    assert_equal length.downto(1).to_a, [*1..length].reverse
    assert_equal [[*1..length]] * 2, [[*1..length].compact, [*1..length, nil].compact]
  end
end

test "a long Array of numbers keeps its few objects through a collection" do
  lists = [*0..40].map { |place| Array.new(5000, 1).tap { it[1000 + place] = "object #{place}" }.dup.reverse }
  GC.start
  assert_equal([*0..40].map { ["object #{it}"] }, lists.map { it.grep(String) })
end

test "sum is exact for exact terms and compensated for Floats" do
  assert_equal 2**64, [2**61].cycle(8).to_a.sum
  assert_equal 1.0, ([0.1] * 10).sum
  assert_equal(0.6, [1, 2, 3].sum { |number| number / 10.0 })
  assert_equal "abc", %w[b c].sum("a")
  assert_equal Float::INFINITY, [1.0, Float::INFINITY, 2].sum
end

test "an Array that holds itself can be printed, compared and hashed" do
  array = [1]
  array << array
  assert_equal "[1, [...]]", array.inspect
  assert_equal array, [1, array]
  assert_equal array.hash, [1, array].hash
  assert_raises(ArgumentError, "recursive array join") { array.join }
  assert_raises(ArgumentError, "tried to flatten recursive array") { array.flatten }
end

test "set operations use eql?, for short and long Arrays alike" do
  [4, 40].each do |size|
    numbers = (1..size).to_a
    assert_equal [1], numbers - numbers.drop(1) - [1.0]
    assert_equal numbers, (numbers + numbers) & numbers.reverse
    assert_equal numbers + [1.0], numbers | [1.0, 2]
  end
end

test "combinatorics come in lexical order, and know their sizes" do
  assert_equal %w[ab ac bc], %w[a b c].combination(2).map(&:join)
  assert_equal %w[ab ac ba bc ca cb], %w[a b c].permutation(2).map(&:join)
  assert_equal %w[aa ab bb], %w[a b].repeated_combination(2).map(&:join)
  assert_equal %w[aa ab ba bb], %w[a b].repeated_permutation(2).map(&:join)
  assert_equal [[1, 3], [2, 3]], [1, 2].product([3])
  assert_equal [10, 60], [Array.new(5).combination(3).size, Array.new(5).permutation(3).size]
end

test "a seed decides what shuffle and sample give" do
  numbers = (1..30).to_a
  assert_equal [6, 8, 5, 7, 4, 2, 1, 3], numbers.first(8).shuffle(random: Random.new(3))
  assert_equal [11, 26], numbers.sample(2, random: Random.new(3))
  assert_equal [11, 26, 28], numbers.sample(3, random: Random.new(3))
  assert_equal [11, 26, 28, 4, 29, 10], numbers.sample(6, random: Random.new(3))
  assert_equal [11, 26, 28, 7, 29, 14, 4, 5, 3, 20, 22, 21], numbers.sample(12, random: Random.new(3))
end

test "Strings sort by all of their bytes" do
  sorted = ["", "a", "a\0", "a\0b", "abcdefgh", "abcdefgh\0", "abcdefghi", "b", "é"]
  assert_equal sorted, sorted.reverse.sort
  assert_equal [2, nil], [["a", :b, "b"].index("b"), %w[a b].index("c")]
end

test "fill with a length of zero still extends to its start" do
  assert_equal [[nil, nil], [1, nil, nil], [1]], [[].fill(1, 2, 0), [1].fill(3...3) { 0 }, [1].fill(1, 3, -1)]
end

test "dig takes any number of keys, and a subclass's own dig" do
  nested = 50_000.times.inject(:found) { |inner, _| [{ key: inner }] }
  assert_equal :found, nested.dig(*[0, :key] * 50_000)
  assert_equal [1, 2], [Class.new(Hash) { def dig(*keys) = keys }.new].dig(0, 1, 2)
end

test "sample gives no more than is left when its argument shrinks the Array" do
  array = [1, 2, 3]
  assert_equal [], array.sample(Object.new.tap { it.define_singleton_method(:to_int) { array.clear && 2 } })
end

test "searching compares Floats and Strings by value" do
  assert_equal [1, 2, nil], [[1.5, 0.0].index(-0.0), [1.5, 2.5, 2].index(2.0), [Float::NAN].index(0.0 / 0)]
  assert_equal [2, 0], [["é", +"é", "é".b, "e"].count("é"), ["a"].count("a".encode("UTF-16LE"))]
  assert_equal [1, "b"], [[0, "a"], [1, "b"]].rassoc(+"b")
end

test "long Arrays lose their repeats whether few or most elements differ" do
  [50_000, 20_000, 3].each do |kinds|
    numbers = Array.new(50_000) { it % kinds }
    distinct = (0...kinds).to_a
    assert [numbers.uniq, numbers | numbers, numbers & numbers, numbers.to_set.flatten.to_a].all?(distinct)
  end
end

test "insert, delete_at and []= with a Range give the same in a hot loop at every position" do
  400.times do |round|
    position = (round % 11) - 5
    letters = %i[a b c]
    if position < -4
      assert_raises(IndexError) { letters.insert(position, :x) }
    else
      assert_equal :x, letters.insert(position, :x)[position]
    end
    letters = %i[a b c]
    assert_equal %i[a b c][position], letters.delete_at(position)
    assert_equal position.between?(-3, 2) ? 2 : 3, letters.size
    letters = %i[a b c]
    letters[position.abs..] = letters
    assert_equal %i[a b c].values_at(*0...position.abs) + %i[a b c], letters
    assert_raises(FrozenError) { letters.freeze.delete_at(0) }
  end
end
