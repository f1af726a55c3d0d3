# frozen_string_literal: true

require_relative "../test_helper"

test "marshal data cannot make one that has no parts and works" do
  assert_raises(StandardError) { Marshal.load("\x04\bo:\rRational\0") * 2 }
end

test "stays in lowest terms" do
  assert_equal %w[(-3/2) (1/2) (0/1) (1/4) (-2/1) (9/4)],
               [Rational(6, -4), (1 / 3r) + (1 / 6r), 0.5r - 0.5r, 0.5r * 0.5r, -1r/0.5r, (2 / 3r)**-2].map(&:inspect)
  assert_raises(ZeroDivisionError) { 1r / 0 }
  assert 0.5r.frozen?
  assert_equal [], 0.5r.instance_variables
end

test "a Float operand gives a Float" do
  assert_same 1.0, 0.5r + 0.5
  assert_same 2.0, 4r**0.5r
  assert_equal 0.5, 0.5r
end

test "rounds" do
  assert_equal [-4, -3, -3, -4, -4], [-3.5r.floor, -3.5r.ceil, -3.5r.truncate, -3.5r.round, -3.5r.round(half: :even)]
  assert_equal [3.14r, 300], [(22 / 7r).round(2), (2200 / 7r).floor(-2)]
end

test "finds simple fractions" do
  assert_equal [3 / 10r, 1 / 3r, -22 / 7r], [0.3.rationalize, 0.3.rationalize(0.05), -3.14.rationalize(0.01)]
  assert_equal Rational(3_602_879_701_896_397, 2**55), 0.1.to_r
end

test "is a Hash key by value" do
  assert_equal :half, { 0.5r => :half }[Rational(2, 4)]
end
