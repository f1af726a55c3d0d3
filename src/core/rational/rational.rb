# frozen_string_literal: true

# A plain frozen object in lowest terms, whose denominator is positive. Rounding is in numeric/round.cpp.
class Rational
  class << self
    undef_method :new, :allocate
  end

  def numerator = @numerator
  def denominator = @denominator
  def positive? = @numerator > 0
  def negative? = @numerator < 0
  def -@ = Primitive.reduced_rational(-@numerator, @denominator)

  def abs = @numerator < 0 ? Primitive.reduced_rational(-@numerator, @denominator) : self
  alias magnitude abs

  def +(other)
    return Primitive.add_ratios(@numerator, @denominator, other.numerator, other.denominator) if Primitive.exact?(other)

    Primitive.inexact_arithmetic(self, :+, other)
  end

  def -(other)
    return Primitive.inexact_arithmetic(self, :-, other) unless Primitive.exact?(other)

    Primitive.add_ratios(@numerator, @denominator, -other.numerator, other.denominator)
  end

  def *(other)
    return Primitive.inexact_arithmetic(self, :*, other) unless Primitive.exact?(other)

    Primitive.multiply_ratios(@numerator, @denominator, other.numerator, other.denominator)
  end

  def /(other)
    return Primitive.inexact_arithmetic(self, :/, other) unless Primitive.exact?(other)

    divisor = other.numerator
    Primitive.raise(ZeroDivisionError, "divided by 0") if divisor == 0
    Primitive.multiply_ratios(divisor < 0 ? -@numerator : @numerator, @denominator, other.denominator, divisor.abs)
  end
  alias quo /

  def fdiv(other)
    return to_f / 0.0 if other == 0

    (self / other).to_f
  end

  def **(other)
    if Primitive.kind_of?(other, Complex) && (self == 1 || Primitive.exact_zero?(other))
      return Primitive.reduced_rational(1, 1)
    end
    return Primitive.inexact_arithmetic(self, :**, other) unless Primitive.exact?(other)
    Primitive.raise(ZeroDivisionError, "divided by 0") if @numerator == 0 && other < 0
    return self == 0 || self == 1 ? self : to_f**other if other.denominator != 1

    exponent = other.numerator
    power = Primitive.reduced_rational(@numerator**exponent.abs, @denominator**exponent.abs)
    exponent < 0 ? Primitive.reduced_rational(1, 1) / power : power
  end

  def <=>(other)
    return @numerator * other.denominator <=> other.numerator * @denominator if Primitive.exact?(other)

    Primitive.float?(other) ? to_f <=> other : Primitive.coerce_comparison(self, other)
  end

  def ==(other)
    return @numerator == other.numerator && @denominator == other.denominator if Primitive.exact?(other)

    Primitive.float?(other) ? to_f == other : Primitive.equal?(other, self)
  end

  def coerce(other)
    return [other.to_r, self] if Primitive.exact?(other)
    return [other, to_f] if Primitive.float?(other)
    unless Primitive.kind_of?(other, Complex)
      Primitive.raise(TypeError, "#{Primitive.class_of(other)} can't be coerced into Rational")
    end

    Primitive.exact_zero?(other.imaginary) ? [Rational(other.real), self] : [other, Primitive.complex(self, 0)]
  end

  def hash = [Rational, @numerator, @denominator].hash
  def to_i = @numerator < 0 ? -(-@numerator / @denominator) : @numerator / @denominator
  def to_f = @numerator.fdiv(@denominator)
  def to_r = self
  def to_s = "#{@numerator}/#{@denominator}".force_encoding(Encoding::US_ASCII)
  def inspect = "(#{@numerator}/#{@denominator})".force_encoding(Encoding::US_ASCII)

  def rationalize(tolerance = Primitive.undefined)
    Primitive.undefined?(tolerance) ? self : Primitive.rationalize(self, tolerance)
  end

  private

  def marshal_dump = [@numerator, @denominator]
end

def Primitive.exact?(number) = Primitive.integer?(number) || Primitive.kind_of?(number, Rational)
def Primitive.exact_zero?(number) = !Primitive.float?(number) && number == 0

def Primitive.inexact_arithmetic(rational, operator, other)
  return rational.to_f.__send__(operator, other) if Primitive.float?(other)

  Primitive.coerce_arithmetic(rational, operator, other)
end

def Primitive.rational(numerator, denominator)
  Primitive.raise(ZeroDivisionError, "divided by 0") if denominator == 0
  common = Primitive.gcd(numerator, denominator)
  common = -common if denominator < 0
  Primitive.reduced_rational(numerator / common, denominator / common)
end

def Primitive.rational_literal(numerator, denominator) = Primitive.rational(numerator, denominator)

# These two cancel before they multiply, which keeps the operands of gcd small.
def Primitive.add_ratios(top, bottom, other_top, other_bottom)
  common = Primitive.gcd(bottom, other_bottom)
  bottom /= common
  sum = (top * (other_bottom / common)) + (other_top * bottom)
  common = Primitive.gcd(sum, common)
  Primitive.reduced_rational(sum / common, bottom * (other_bottom / common))
end

def Primitive.multiply_ratios(top, bottom, other_top, other_bottom)
  falling = Primitive.gcd(top, other_bottom)
  rising = Primitive.gcd(bottom, other_top)
  Primitive.reduced_rational((top / falling) * (other_top / rising), (bottom / rising) * (other_bottom / falling))
end

# The simplest fraction within the tolerance: the continued fraction that the two bounds have in common.
def Primitive.rationalize(rational, tolerance)
  return -Primitive.rationalize(-rational, tolerance) if rational < 0

  tolerance = tolerance.abs
  low = rational - tolerance
  high = rational + tolerance
  return rational.to_r if low == high

  top = earlier_bottom = 1
  bottom = earlier_top = 0
  until (term = low.ceil) < high
    term -= 1
    top, earlier_top = (term * top) + earlier_top, top
    bottom, earlier_bottom = (term * bottom) + earlier_bottom, bottom
    low, high = 1.quo(high - term), 1.quo(low - term)
  end
  Primitive.rational((term * top) + earlier_top, (term * bottom) + earlier_bottom)
end
