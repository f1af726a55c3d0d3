# frozen_string_literal: true

require_relative "../test_helper"

test "prints the shortest text that reads back" do
  assert_equal %w[0.1 100.0 1.0e+16 0.0001 1.0e-05 -0.0 5.0e-324 NaN],
               [0.1, 100.0, 1e16, 1e-4, 1e-5, -0.0, 5e-324, Float::NAN].map(&:to_s)
end

test "very large and very small numbers behave like any other" do
  assert_equal 1.0, 1e300 / 1e300
  assert_equal :found, { 1e-300 => :found }[1e-300 + 0.0]
  assert_equal 2**100, (2.0**100).to_i
end

test "the modulus has the divisor's sign" do
  assert_equal [0.5, -0.5], [-5.5 % 2, 5.5 % -2]
  assert_equal [-3, 0.5], -5.5.divmod(2)
  assert_raises(ZeroDivisionError) { 1.0 % 0 }
end

test "rounding to whole numbers" do
  assert_equal [3, 2, 2, -3], [2.5.round, 2.5.round(half: :even), 2.5.round(half: :down), -2.5.round]
  assert_equal [0, -2, -1, 1200], [0.49999999999999994.round, -1.5.floor, -1.5.ceil, 1234.5.round(-2)]
  assert_raises(FloatDomainError, "NaN") { Float::NAN.round }
end

test "rounding to decimals goes by the printed digits" do
  assert_equal [5.02, 5.01, 291.4, 0.29], [5.015.round(2), 5.015.round(2, half: :down), 291.4.floor(6), 0.29.floor(2)]
  assert_equal 0.1, 0.1.round(400)
end

test "steps do not accumulate error" do
  assert_equal 11, 0.0.step(1.0, 0.1).size
  seen = []
  1.step(2, 0.5) { |number| seen << number }
  10.step(to: 4, by: -3) { |number| seen << number }
  assert_equal "[1.0, 1.5, 2.0, 10, 7, 4]", seen.inspect
  assert_raises(ArgumentError, "step can't be 0") { 1.step(2, 0) { break } }
end

test "Math" do
  assert_equal [3.0, 3.0, 3.0, 24.0], [Math.sqrt(9), Math.cbrt(27), Math.log(8, 2), Math.gamma(5)]
  assert_equal 2000.0, Math.log2(2**2000)
  assert_raises(Math::DomainError) { Math.sqrt(-1) }
  assert_raises(TypeError) { Math.sin("1") }
end
