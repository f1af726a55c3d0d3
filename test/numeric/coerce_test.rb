# frozen_string_literal: true

require_relative "../test_helper"

class Length < Numeric
  attr_reader :metres

  def initialize(metres)
    super()
    @metres = metres
  end

  def coerce(number) = [Length.new(number), self]
  def +(other) = Length.new(metres + other.metres)
  def -(other) = Length.new(metres - other.metres)
  def <=>(other) = metres <=> (other.is_a?(Length) ? other.metres : other)
end

test "an unknown operand is asked to coerce" do
  assert_equal([3, 3.5, 3], [1, 1.5, 1r].map { |number| (number + Length.new(2)).metres })
  assert 1 < Length.new(2)
  assert_raises(TypeError, "nil can't be coerced into Integer") { 1 + nil }
  assert_raises(TypeError, "String can't be coerced into Float") { 1.0 * "2" }
end

test "Numeric builds on a subclass's operators" do
  assert_equal 2, Length.new(-2).abs.metres
  assert Length.new(0).zero?
  assert Length.new(-1).negative?
end

test "Comparable builds on <=>" do
  assert Length.new(2).between?(1, 3)
  assert_equal [3, 2, 5], [5.clamp(1, 3), 1.clamp(2..), 5.clamp(nil, 9)]
  assert_raises(ArgumentError) { 1.clamp(1...3) }
  assert_raises(ArgumentError, "comparison of Length with String failed") { Length.new(1) < "a" }
end

test "a Numeric refuses singleton methods" do
  number = Class.new(Numeric).new
  assert_raises(TypeError) { def number.extra = 1 }
end
