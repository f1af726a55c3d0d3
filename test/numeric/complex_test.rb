# frozen_string_literal: true

require_relative "../test_helper"

test "arithmetic stays exact" do
  left = Complex(1, 2)
  right = Complex(3, -4)
  assert_equal ["4-2i", "-2+6i", "11+2i", "-1/5+2/5i", "-11-2i"],
               [left + right, left - right, left * right, left / right, left**3].map(&:to_s)
  assert_equal "(-4+0i)", (Complex(1, 1)**4).inspect
end

test "polar form" do
  assert_equal [5.0, Math::PI / 2], [Complex(3, 4).abs, 2i.arg]
  assert_equal Complex(-2, 0), Complex.polar(2, Math::PI)
  assert_equal Complex(0.0, 2.0), (-4)**0.5
end

test "only a real one converts or compares" do
  assert_equal [2, -1], [Complex(2, 0).to_i, Complex(2, 0) <=> 3]
  assert_nil 1i <=> 1
  assert_raises(RangeError) { 1i.to_f }
  refute 1i.respond_to?(:<)
end

test "prints signs and special parts" do
  assert_equal ["(0.0-0.0i)", "(1+NaN*i)"], [Complex(0.0, -0.0), Complex(1, Float::NAN)].map(&:inspect)
end

test "arithmetic keeps a subclass of Complex" do
  kind = Class.new(Complex)
  number = kind.rect(1, 2)
  assert_equal [kind], [number + 1, number * number, -number, number / 2, number**2, kind.polar(1)].map(&:class).uniq
end
