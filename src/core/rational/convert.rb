# frozen_string_literal: true

module Kernel
  module_function

  def Rational(numerator, denominator = Primitive.undefined, exception: true)
    exception = Primitive.exception_option?(exception)
    if Primitive.integer?(numerator) && Primitive.integer?(denominator)
      return Primitive.rational(numerator, denominator)
    end
    are_numbers = Primitive.real?(numerator) && (Primitive.undefined?(denominator) || Primitive.real?(denominator))
    return Primitive.kernel_rational(numerator, denominator) if exception || are_numbers

    Primitive.kernel_rational(numerator, denominator) rescue nil
  end
end

class String
  def to_r = Primitive.parse_rational(self, false) || Primitive.reduced_rational(0, 1)
end

def Primitive.decimal_to_rational(digits, exponent)
  return Primitive.reduced_rational(0, 1) if digits == 0 || (exponent < 0 && !Primitive.fixnum?(exponent))
  Primitive.raise(FloatDomainError, "Infinity") unless Primitive.fixnum?(exponent)

  exponent < 0 ? Primitive.rational(digits, 10**-exponent) : Primitive.reduced_rational(digits * (10**exponent), 1)
end

def Primitive.kernel_rational(numerator, denominator)
  if Primitive.nil?(numerator) || Primitive.nil?(denominator)
    Primitive.raise(TypeError, "can't convert nil into Rational")
  end
  numerator = Primitive.rational_operand(numerator)
  return Primitive.convert(numerator, Rational, :to_r) if Primitive.undefined?(denominator)

  denominator = Primitive.rational_operand(denominator)
  numerator = Primitive.rational_term(numerator)
  denominator = Primitive.rational_term(denominator)
  exact = Primitive.try_convert(numerator, Rational, :to_r) rescue nil
  (exact || numerator) / denominator
end

def Primitive.rational_term(value)
  return value if Primitive.kind_of?(value, Numeric)

  Primitive.try_convert(value, Rational, :to_r) || Primitive.raise(TypeError, "not an integer")
end

def Primitive.rational_operand(value)
  value = value.real if Primitive.kind_of?(value, Complex) && Primitive.exact_zero?(value.imaginary)
  return Primitive.float_to_rational(value) if Primitive.float?(value)
  return value if Primitive.kind_of?(value, Numeric)

  integer = Primitive.quiet_to_int(value)
  return integer if Primitive.integer?(integer)

  string = Primitive.try_convert(value, String, :to_str)
  return value unless string

  Primitive.parse_rational(string, true) ||
    Primitive.raise(ArgumentError, "invalid value for convert(): #{Primitive.inspect(string)}")
end
