# frozen_string_literal: true

require_relative "../test_helper"

test "a Range walks Integers, Strings and Symbols" do
  assert_equal [(2**62) - 1, 2**62], (((2**62) - 1)..(2**62)).to_a
  assert_equal [%w[y z], %i[a b]], [("y".."z").to_a, (:a...:c).to_a]
  assert_equal [[5, 6], [5, 4]], [(5..).first(2), (..5).reverse_each.first(2)]
  assert_raises(TypeError, "can't iterate from Float") { (0.5..2).each { nil } }
  assert_raises(ArgumentError, "bad value for range") { 1.."a" }
end

test "steps are arithmetic sequences" do
  sequence = (1...10).step(3)
  assert_equal [[1, 4, 7], 3, 7], [sequence.to_a, sequence.size, sequence.last]
  assert_equal "((1...10).step(3))", sequence.inspect
  assert_equal [[1.0, 1.5, 2.0], [3, 2, 1]], [((1.0..2) % 0.5).to_a, (3..1).step(-1).to_a]
  assert_equal %w[a c e], ("a".."e").step(2).to_a
end

test "covering, including and overlapping" do
  assert_equal [true, false], [("a".."z").cover?("bb"), ("a".."z").include?("bb")]
  assert_equal [true, false, true], [(1..5).cover?(2...6), (1...5).cover?(2..5), (1..) === 2.5]
  assert_equal [true, false], [(1..3).overlap?(3..), (1...3).overlap?(3..)]
end

test "ends and sizes need no iteration" do
  assert_equal [1, (10**20) - 1, (10**20) - 1], (1...(10**20)).then { |range| [range.min, range.max, range.size] }
  assert_equal [[8, 9], nil], [(1...10).last(2), (2..1).max]
end

test "bsearch works on Integers, Floats and open ends" do
  assert_equal(32, (0..).bsearch { |number| number * number >= 1000 })
  assert_equal(-7, (..0).bsearch { |number| -7 <=> number })
  assert_equal(1.5, (0.0..10).bsearch { |number| number >= 1.5 })
end

test "bsearch finds any Float, however far apart the ends are" do
  [-1e300, -2.5, -Float::MIN, 0.0, 5e-324, 3.0, Float::MAX].each do |wanted|
    [-Float::INFINITY..Float::INFINITY, wanted.., -Float::MAX..wanted].each do |range|
      assert_equal(wanted, range.bsearch { it >= wanted })
    end
    assert_nil((-Float::MAX...wanted).bsearch { it >= wanted })
  end
end

test "only a clone is frozen, and bsearch checks the ends at once" do
  assert_equal [false, true], [(1..2).dup.frozen?, (1..2).clone.frozen?]
  assert_raises(TypeError) { ("a".."z").bsearch }
end

test "a Range with no beginning has last Integers" do
  assert_equal [[9, 10], [8, 9]], [(..10).last(2), (...10).last(2)]
end

test "max with a count takes the greatest Integers, however many there are" do
  assert_equal [[4, 3], [3, 2, 1], [3, 2], []], [(1..4).max(2), (1...4).max(5), (..3).max(2), (3..1).max(2)]
  assert_raises(ArgumentError) { (1..4).max(-1) }
end

test "a literal Range of mutable Strings is new each time" do
  assert_equal %w[b b], eval('Array.new(2) { ("a".."d").begin.succ! }') # rubocop:disable Security/Eval
end
