# frozen_string_literal: true

class Float
  class << self
    undef_method :new
  end

  alias inspect to_s
  alias modulo %
  alias magnitude abs
  alias to_int to_i

  def zero? = self == 0.0
  def positive? = self > 0.0
  def negative? = self < 0.0
  def coerce(other) = [Primitive.kernel_float(other), self]
  def numerator = finite? ? to_r.numerator : self
  def denominator = finite? ? to_r.denominator : 1

  def quo(other) = self / other
  alias fdiv quo

  def arg
    return self if nan?

    Primitive.sign_bit?(self) ? Math::PI : 0
  end
  alias angle arg
  alias phase arg

  def to_r = Primitive.float_to_rational(self)

  def rationalize(tolerance = Primitive.undefined)
    return Primitive.rationalize(self, tolerance) unless Primitive.undefined?(tolerance)

    mantissa, exponent = Primitive.float_parts(self)
    return Primitive.float_to_rational(self) if mantissa == 0 || exponent >= 0

    Primitive.rationalize(Primitive.float_to_rational(self), Primitive.reduced_rational(1, 1 << (1 - exponent)))
  end
end

def Primitive.float_to_rational(float)
  mantissa, exponent = Primitive.float_parts(float)
  exponent >= 0 ? Primitive.reduced_rational(mantissa << exponent, 1) : Primitive.rational(mantissa, 1 << -exponent)
end
