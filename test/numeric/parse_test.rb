# frozen_string_literal: true

require_relative "../test_helper"

test "to_i and its kin read as far as they can" do
  assert_equal [12, -1000, 1, 0, 0], ["12abc", " -1_000", "1__2", "_1", ""].map(&:to_i)
  assert_equal [255, 255, 8, 3], ["0xff".to_i(16), "ff".hex, "10".oct, "0b11".oct]
  assert_equal [1.5, 0.5, 100.0, 1.0, 0.0], ["1.5kg", ".5", "1.e2", "1e", "x"].map(&:to_f)
  assert_equal [Rational(3, 2), Rational(1, 3), 0], ["1.5", "1/3x", "x"].map(&:to_r)
  assert_equal [Complex(1, -2), Complex(0, 1), Complex(0.5, 0)], ["1-2i", "i", ".5x"].map(&:to_c)
end

test "Integer() takes only a whole numeral" do
  assert_equal([255, 8, -5, 10**30], ["0xff", "010", " -0b101\n", "1#{"0" * 30}"].map { |text| Integer(text) })
  ["", "1x", "1__2", "08", "1\0", "+ 1", "0x"].each { |text| assert_raises(ArgumentError) { Integer(text) } }
  assert_equal 35, Integer("z", 36)
  assert_nil Integer("z", exception: false)
  assert_raises(TypeError) { Integer(nil) }
end

test "Float() takes only a whole numeral" do
  assert_equal([1000.5, 1.0, 12.0, 0.0], ["1_000.5", "1.", "0x1.8p3", "1e-999"].map { |text| Float(text) })
  ["", "1e", "1_.2", "NaN", "."].each { |text| assert_raises(ArgumentError) { Float(text) } }
  assert_nil Float(nil, exception: false)
end

test "Rational() and Complex() take text and numbers" do
  assert_equal [Rational(3, 200), 3], [Rational("1.5e-2"), Rational(1.5, "1/2")]
  assert_equal [Complex(1, 2), Complex(-1, 1)], [Complex("1+2i"), Complex(1i, 1i)]
  assert_raises(ArgumentError) { Rational("1/x") }
  assert_raises(ArgumentError) { Complex("1+2") }
end
