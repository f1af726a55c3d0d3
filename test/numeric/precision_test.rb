# frozen_string_literal: true

require_relative "../test_helper"

test "a fraction that lies above the half once it is scaled is no tie" do
  assert_equal [83.0721, 2.68, 0.12],
               [83.07205.round(4, half: :even), 2.675.round(2, half: :even), 0.125.round(2, half: :even)]
end

test "a logarithm to a base is whole for a power of it" do
  assert_equal [3.0, -1.0, 3.0], [Math.log(125, 5), Math.log(0.1, 10), Math.log(1000, 10)]
end

test "a large Integer becomes a Float before a small one divides it" do
  assert_equal [3.92156862745098e+27] * 2, [(10**30).fdiv(255), Rational(10**30, 255).to_f]
end

test "%g leaves zeros after some ties" do
  assert_equal %w[48.00 992.9], [format("%.4g", 48.005), format("%.5g", 992.905)]
end

test "an exact zero keeps the sign of a Complex's zero" do
  assert_equal "-2.5-0.0i", (-2.5 * Complex(1, 0)).to_s
end

test "Math.sqrt takes a Complex" do
  assert_equal Complex(2.0, -1.0), Math.sqrt(Complex(3, -4))
end

test "a Complex heeds a program's own operators" do
  assert_equal "7+7i",
               run_ruby("-W0", "-e", "class Integer; def +(_) = 7; end; print Complex(1, 2) + Complex(3, 4)").first
end

test "Float() asks only for to_f" do
  assert_raises(TypeError) { Float(Class.new { def to_str = "1" }.new) }
end

test "a Rational has no exponent straight after its point" do
  assert_equal [1r, 100r], ["1.e2".to_r, "1.0e2".to_r]
end

test "a conversion that may fail raises nothing inside" do
  raised = 0
  TracePoint.new(:raise) { raised += 1 }.enable { [Integer("z", exception: false), Float("z", exception: false)] }
  assert_equal 0, raised
end

test "a Range's stored ends count, not what its subclass says of them" do
  range = Class.new(Range) { def begin = 100 }.new(1, 1)
  assert_equal [1, 1], [rand(range), 2[range]]
end
