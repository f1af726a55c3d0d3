# frozen_string_literal: true

require_relative "warm_up"

EDGES = [0, 1, -1, 2, 7, -7, 62, 63, 64, 2**31, -(2**31), (2**53) + 1, (2**62) - 1, -(2**62), 2**62, -(2**70)].freeze
FLOATS = [0.0, -0.0, 1.5, -2.5, 1e-300, 1e300, 2.0**53, 2.0**62, Float::INFINITY, Float::NAN].freeze

def outcome
  yield.inspect
rescue ZeroDivisionError, RangeError => e
  e.class
end

# Compiled for the warm operands, it must then agree with the method itself on all the others.
def check_operator(operator, warm, operands, right_operands = operands)
  code = eval("->(left, right) { left #{operator} right }") # rubocop:disable Security/Eval, Style/EvalWithLocation
  method = operator.to_sym
  warm_up { code.call(*warm) }
  3.times do
    operands.product(right_operands) do |left, right|
      assert_equal outcome { left.method(method).call(right) }, outcome { code.call(left, right) },
                   "#{left} #{operator} #{right}"
    end
  end
end

test "Integer operators at the edges of a fixnum" do
  %w[+ - * / % & | ^ < <= > >= == != <=>].each { check_operator(it, [9, 4], EDGES) }
  %w[<< >>].each { check_operator(it, [9, 4], EDGES, [0, 1, 31, 61, 62, 63, 64, -1, -64]) }
end

test "Float operators, alone and with Integers" do
  %w[+ - * / < <= > >= == !=].each do |operator|
    [[1.5, 2.5], [1.5, 2], [3, 2.5]].each { check_operator(operator, it, FLOATS + [0, 3, (2**53) + 1]) }
  end
end

test "division by a constant rounds down" do
  [1, 2, 3, 7, 8, 10, 1000, (2**31) + 1, 2**40, (2**61) + 1].each do |divisor|
    code = eval("->(n) { [n / #{divisor}, n % #{divisor}] }") # rubocop:disable Security/Eval, Style/EvalWithLocation
    warm_up { code.call(100) }
    EDGES.each { assert_equal it.divmod(divisor), code.call(it) }
  end
end

test "conversions to Integer" do
  %i[to_i floor ceil].each do |name|
    code = eval("->(n) { n.#{name} }") # rubocop:disable Security/Eval, Style/EvalWithLocation
    warm_up { code.call(2.5) }
    FLOATS.each { |number| assert_equal(outcome { number.method(name).call }, outcome { code.call(number) }) }
  end
end

test "a sum grows out of a fixnum in the middle of a loop" do
  total = (2**62) - 50_000
  100_000.times { total += 1 }
  assert_equal (2**62) + 50_000, total
end

test "a Float keeps its value when a loop leaves the immediate range" do
  value = 1.0
  smallest = 1.0
  200_000.times do |step|
    value *= step % 2000 < 1000 ? 0.5 : 2.0
    smallest = value if value < smallest
  end
  assert_equal [1.0, 2.0**-1000], [value, smallest]
end

test "checks that known ranges seem to spare" do
  sources = ["(n & 0xffff) * (n & 0xff) - 7", "(n & (2**61 - 1)) + (n & (2**61))", "(n & (2**62 - 1)) + 1",
             "(n & 3) << (n & 63)", "n < 2**62 - 2 ? n + 2 : 0", "n > -(2**62) ? n - 2 : 0", "[1, 2, 3][n % 4]",
             "n < 3 ? [1, 2, 3][n] : 0", "(n | 1) + (n ^ 2)", "(n >> 1) * 2 + (n / 3)"]
  sources.each do |source|
    fresh = -> { eval("->(n) { #{source} }") } # rubocop:disable Security/Eval, Style/EvalWithLocation
    code = fresh.call
    warm_up { [0, 1, 2].map(&code) }
    assert_equal EDGES.map { |n| outcome { fresh.call.call(n) } }, EDGES.map { |n| outcome { code.call(n) } }, source
  end
end

test "shifts of a constant, and divisions of what cannot be negative" do
  sources = ["1 << (n & 127)", "-1 << (n & 63)", "5 << n % 64", "n << 1", "n >> (n & 63)", "(n & (2**62 - 1)) / 7",
             "(n & (2**62 - 1)) % 10", "(n & 0xffff) % ((n & 7) + 1)", "n % (2**61 + 1)", "-9 / ((n & 3) + 2)"]
  sources.each do |source|
    fresh = -> { eval("->(n) { #{source} }") } # rubocop:disable Security/Eval, Style/EvalWithLocation
    numbers = [*55..64, *EDGES]
    expected = numbers.map { |n| outcome { fresh.call.call(n) } }
    numbers.zip(expected) do |n, result|
      code = fresh.call
      warm_up(600) { code.call(3) }
      assert_equal result, outcome { code.call(n) }, "#{source} with #{n}"
    end
  end
end

test "the square root of either zero is positive" do
  root = ->(number) { Math.sqrt(number) }
  warm_up { root.call(2.0) }
  assert_equal(%w[0.0 0.0], warm_up { [0.0, -0.0].map { root.call(_1).to_s } })
  assert_raises(Math::DomainError) { root.call(-1.0) }
end
