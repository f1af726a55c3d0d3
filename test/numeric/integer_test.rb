# frozen_string_literal: true

require_relative "../test_helper"

EDGES = [0, 1, 7, 2**31, (2**62) - 1, 2**62, 2**63, (2**64) - 1, 2**64, (2**128) + 5, 3**100].flat_map { |n| [n, -n] }

test "arithmetic crosses the fixnum boundary in both directions" do
  largest = (2**62) - 1
  assert_equal "4611686018427387904", (largest + 1).to_s
  assert_same largest, largest + 1 - 1
  assert_same(-largest - 1, -(largest + 1))
  assert_equal "21267647932558653957237540927630737409", (largest * largest).to_s
  assert_equal largest + 1, (-largest - 1) / -1
end

test "division rounds down, and the modulus has the divisor's sign" do
  EDGES.product(EDGES - [0]) do |dividend, divisor|
    quotient, modulus = dividend.divmod(divisor)
    assert_equal dividend, (quotient * divisor) + modulus
    assert divisor > 0 ? modulus.between?(0, divisor - 1) : modulus.between?(divisor + 1, 0)
    assert_equal [quotient, modulus], [dividend / divisor, dividend % divisor]
  end
  assert_equal(-1, -7.remainder(3))
  assert_raises(ZeroDivisionError) { (2**70) % 0 }
end

test "bitwise operators use two's complement" do
  EDGES.product(EDGES) do |left, right|
    assert_equal left + right, (left & right) + (left | right)
    assert_equal left ^ right, (left | right) & ~(left & right)
  end
  assert_equal 1, (-(2**64))[200]
  assert_equal 0b101, 0b110100[2, 3]
  assert_equal 0b1101, 0b110100[2..]
  assert_equal [64, 65], [-(2**64), 2**64].map(&:bit_length)
end

test "shifts multiply and divide by powers of two" do
  EDGES.product([0, 1, 62, 63, 64, 65, 128, 200]) do |number, count|
    assert_equal number * (2**count), number << count
    assert_equal number / (2**count), number >> count
    assert_equal number >> count, number << -count
  end
  assert_equal(-1, -5 >> (2**80))
  assert_raises(RangeError) { 1 << (2**80) }
end

test "powers" do
  assert_equal Rational(1, 8), 2**-3
  assert_equal(-1, (-1)**((2**70) + 1))
  assert_equal 445, 4.pow(13, 497)
  assert_equal(-52, 4.pow(13, -497))
  assert_equal 10**20, Integer.sqrt((10**40) + 1)
  assert_raises(ArgumentError, "exponent is too large") { 2**(2**64) }
end

test "text in every base reads back" do
  EDGES.product([2, 8, 10, 16, 36]) { |number, base| assert_equal number, number.to_s(base).to_i(base) }
  assert_equal (7**400).to_s.chars.reverse.map(&:to_i), (7**400).digits
  assert_equal ([0] * 300) + [1], (10**300).digits
end

test "conversion to Float rounds to nearest, ties to even" do
  assert_equal 2**64, ((2**64) + 2048).to_f.to_i
  assert_equal (2**64) + 4096, ((2**64) + 2049).to_f.to_i
  assert_equal 10.0, (10**400).fdiv(10**399)
  assert_equal 5.0e-324, 1.fdiv(2**1074)
end

test "comparison with a Float is exact" do
  assert_equal 1, (2**53) + 1 <=> 2.0**53
  assert 10**400 < Float::INFINITY
  assert_nil 1 <=> Float::NAN
  assert_raises(ArgumentError, "comparison of Integer with nil failed") { 1 < nil }
end

test "rounding to tens" do
  assert_equal [30, 20, 20], [25.round(-1), 25.round(-1, half: :even), 25.round(-1, half: :down)]
  assert_equal [-30, -20, -20], [-25.floor(-1), -25.ceil(-1), -25.truncate(-1)]
  assert_equal 0, 25.round(-1_000_000)
end

test "counting towards infinity stays in Integers" do
  assert_same 1, 1.step(Float::INFINITY) { |number| break number }
  assert_same 1, 1.step(-Float::INFINITY, -2) { |number| break number }
end

test "counting" do
  assert_equal [[0, 1, 2], [2, 3], [3, 2]], [3.times.to_a, 2.upto(3).to_a, 3.downto(2).to_a]
  assert_equal [0, 2, 0], [-1.times.size, 1.upto(2.5).size, 1.downto(2).size]
end

test "gcd agrees with Euclid at every mix of signs, sizes and factors of two" do
  euclid = ->(left, right) { right == 0 ? left.abs : euclid.call(right, left % right) }
  numbers = [0, 1, 6, 35, 96, 10**6, 1_767_000_000_123_456_000, (2**62) - 1, 2**61, 2**62].flat_map { [_1, -_1] }
  numbers.product(numbers) { |left, right| assert_equal euclid.call(left, right), left.gcd(right) }
end

test "an operand that only hands the operation back raises NameError" do
  mirror = Class.new do
    def ==(other) = other == self
    def &(other) = other & self
    def coerce(number) = [self, number]
  end.new
  [[1, :==], [1.5, :==], [1, :&]].each do |number, operator|
    assert_equal operator, assert_raises(NameError) { number.public_send(operator, mirror) }.name
  end
end
