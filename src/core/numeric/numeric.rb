# frozen_string_literal: true

# What every number can do, in terms of the few operators that a subclass defines.
class Numeric
  def coerce(other)
    return [other, self] if Primitive.same?(Primitive.class_of(self), Primitive.class_of(other))

    own = Primitive.kernel_float(self)
    [Primitive.kernel_float(other), own]
  end

  def +@ = self

  def -@
    pair = coerce(0)
    Primitive.raise(TypeError, "coerce must return [x, y]") unless Primitive.kind_of?(pair, Array) && pair.size == 2
    pair[0] - pair[1]
  end

  def <=>(other) = Primitive.equal?(self, other) ? 0 : nil

  def eql?(other)
    Primitive.same?(Primitive.class_of(self), Primitive.class_of(other)) && Primitive.equal?(self, other)
  end

  def integer? = false
  def real? = true
  def finite? = true
  def infinite? = nil
  def zero? = Primitive.equal?(self, 0)
  def nonzero? = zero? ? nil : self
  def positive? = Primitive.fixnum?(self) ? self > 0 : Primitive.compare_with_zero(self, :>)
  def negative? = Primitive.fixnum?(self) ? self < 0 : Primitive.compare_with_zero(self, :<)

  def abs = Primitive.compare_with_zero(self, :<) ? -self : self
  alias magnitude abs

  def to_int = to_i
  def floor(digits = Primitive.undefined) = Primitive.kernel_float(self).floor(digits)
  def ceil(digits = Primitive.undefined) = Primitive.kernel_float(self).ceil(digits)
  def truncate(digits = Primitive.undefined) = Primitive.kernel_float(self).truncate(digits)
  def round(digits = Primitive.undefined, **options) = Primitive.kernel_float(self).round(digits, **options)

  def div(other)
    Primitive.raise(ZeroDivisionError, "divided by 0") if 0 == other
    (self / other).floor
  end

  def %(other) = self - (other * div(other))
  alias modulo %

  def divmod(other) = [div(other), self % other]
  def remainder(other) = Primitive.numeric_remainder(self, other)
  def fdiv(other) = Primitive.kernel_float(self) / other
  def quo(other) = Primitive.float?(other) ? fdiv(other) : Primitive.convert(self, Rational, :to_r) / other
  def numerator = to_r.numerator
  def denominator = to_r.denominator

  def real = self
  def abs2 = self * self
  def to_c = Primitive.complex(self, 0)
  def i = Primitive.complex(0, self)
  def polar = [abs, arg]

  def imaginary = 0
  alias imag imaginary

  def arg = self < 0 ? Math::PI : 0
  alias angle arg
  alias phase arg

  def rectangular = [self, 0]
  alias rect rectangular

  def conjugate = self
  alias conj conjugate

  def dup = self

  def clone(freeze: true)
    return self if Primitive.nil?(freeze) || Primitive.same?(freeze, true)
    Primitive.raise(ArgumentError, "unexpected value for freeze: #{Primitive.class_of(freeze)}") if freeze
    Primitive.raise(ArgumentError, "can't unfreeze #{Primitive.class_of(self)}")
  end

  def singleton_method_added(name)
    singleton_class.remove_method(name)
    Primitive.raise(TypeError, "can't define singleton method \"#{name}\" for #{Primitive.class_of(self)}")
  end
end

def Primitive.compare_with_zero(number, operator)
  result = Primitive.call_if_possible(number, operator, 0)
  Primitive.raise_comparison_failed(number, 0) if Primitive.undefined?(result)
  result ? true : false
end

def Primitive.numeric_remainder(dividend, divisor)
  dividend, divisor = Primitive.coerce_operands(dividend, divisor) unless Primitive.kind_of?(divisor, Numeric)
  modulus = dividend % divisor
  return modulus if Primitive.equal?(modulus, 0)

  opposite_signs = (Primitive.compare_with_zero(dividend, :<) && Primitive.compare_with_zero(divisor, :>)) ||
                   (Primitive.compare_with_zero(dividend, :>) && Primitive.compare_with_zero(divisor, :<))
  return modulus unless opposite_signs

  Primitive.float?(divisor) && divisor.infinite? ? dividend : modulus - divisor
end
