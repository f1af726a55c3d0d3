# frozen_string_literal: true

require_relative "property_helper"

# The model is schoolbook arithmetic on two's complement bytes, lowest first, with room for every result.
module Bytes
  WIDTH = 56

  module_function

  def carry(columns, rest = 0) = columns.map { (rest = (rest >> 8) + _1) & 255 }
  def add(left, right) = carry(left.zip(right).map(&:sum))
  def negate(bytes) = carry(bytes.map { 255 - _1 }, 256)
  def multiply(left, right) = carry(Array.new(WIDTH) { |at| (0..at).sum { left[_1] * right[at - _1] } })
  def power_of_two(bit) = Array.new(WIDTH) { _1 == bit / 8 ? 1 << (bit % 8) : 0 }
  def negative?(bytes) = bytes.last > 127
  def to_integer(bytes) = negative?(bytes) ? "-#{hex(negate(bytes))}".hex : hex(bytes).hex
  def hex(bytes) = bytes.reverse.pack("C*").unpack1("H*")
end

# Half of them lie next to a power of two at which the representation changes.
def number(dice)
  size = dice.pick([1, 1, 4, 7, 8, 9, 16, 24])
  bytes = Array.new(Bytes::WIDTH) { _1 < size ? dice.pick([0, 255, dice.roll(256)]) : 0 }
  if dice.roll(2).zero?
    bytes = Bytes.power_of_two(dice.pick([0, 31, 32, 53, 61, 62, 63, 64, 127, 128]))
    bytes = Bytes.add(bytes, dice.pick([[255] * Bytes::WIDTH, [0] * Bytes::WIDTH, Bytes.power_of_two(0)]))
  end
  dice.roll(2).zero? ? Bytes.negate(bytes) : bytes
end

property "arithmetic and bits agree with bytes", steps: 400 do |dice|
  left, right = Array.new(2) { number(dice) }
  shift = dice.roll(130)
  a, b = [left, right].map { Bytes.to_integer(_1) }
  difference = Bytes.add(left, Bytes.negate(right))
  expected = [Bytes.add(left, right), difference, Bytes.multiply(left, right), Bytes.negate(left),
              Bytes.multiply(left, Bytes.power_of_two(shift)),
              *%i[& | ^].map { |op| left.zip(right).map { _1.inject(op) } }]
  assert expected.map { Bytes.to_integer(_1) }.eql?([a + b, a - b, a * b, -a, a << shift, a & b, a | b, a ^ b]), [a, b]
  assert_equal [Bytes.negative?(difference), left == right, left[shift / 8][shift % 8]],
               [a < b, a == b, a[shift]], [a, b]
end

property "division, roots and digits undo multiplication", steps: 1000 do |dice|
  a, b = Array.new(2) { Bytes.to_integer(number(dice)) }
  next if b.zero?

  quotient, rest = a.divmod(b)
  assert quotient * b + rest == a && rest.abs < b.abs && rest * b >= 0, [a, b]
  assert_equal [quotient, rest, (a * b).abs, a**3 % b.abs], [a / b, a % b, a.gcd(b) * a.lcm(b), a.pow(3, b.abs)], [a, b]
  root = Integer.sqrt(a.abs)
  assert (root**2...(root + 1)**2).cover?(a.abs), a
  base = dice.roll(35) + 2
  from_digits = a.abs.digits(base).reverse.inject { |sum, digit| sum * base + digit }
  assert_equal [a, a.abs, a], [a.to_s(base).to_i(base), from_digits, Marshal.load(Marshal.dump(a))]
  assert_equal a / 2**base, a >> base
end
