# frozen_string_literal: true

# Complex's products, quotients and powers. Results stay exact where the operands are.

# For parts whose operator is a program's own, be it that of Integer.
def Primitive.complex_by_calls(complex, operator, other)
  real, imaginary = complex.rect
  if Primitive.real?(other)
    return Primitive.complex_like(complex, real.__send__(operator, other),
                                  operator == :* ? imaginary.__send__(:*, other) : imaginary)
  end
  return Primitive.coerce_arithmetic(complex, operator, other) unless Primitive.kind_of?(other, Complex)

  along = [real.__send__(operator, other.real), imaginary.__send__(operator, other.imaginary)]
  return Primitive.complex_like(complex, *along) unless operator == :*

  Primitive.complex_like(complex, along[0] - along[1],
                         real.__send__(:*, other.imaginary) + imaginary.__send__(:*, other.real))
end

# An exact zero changes nothing, not even the sign of a zero.
def Primitive.part_sum(left, right) = Primitive.same?(right, 0) ? left : Primitive.same?(left, 0) ? right : left + right

# An exact zero stays exact.
def Primitive.scale_part(part, factor)
  (Primitive.same?(part, 0) && Primitive.integer?(factor)) || Primitive.same?(factor, 1) ? part : part * factor
end

# Zero times an infinity counts as zero here, so that an infinite part does not make the other one NaN.
def Primitive.part_product(left, right)
  product = left * right
  return product unless Primitive.float?(product) && product != product
  return left * (right < 0 ? -1.0 : 1.0) if left == 0 && right.infinite?

  right == 0 && left.infinite? ? right * (left < 0 ? -1.0 : 1.0) : product
end

# Only a zero or a NaN in the plain result calls for care.
def Primitive.complex_product(model, real, imaginary, other_real, other_imaginary)
  if Primitive.float?(other_real) || Primitive.fixnum?(other_real)
    along = (real * other_real) - (imaginary * other_imaginary)
    across = (real * other_imaginary) + (imaginary * other_real)
    is_plain = along == along && across == across && across != 0
    return Primitive.complex_like(model, along, across) if is_plain
  end
  along = Primitive.part_product(real, other_real) - Primitive.part_product(imaginary, other_imaginary)
  across = Primitive.part_product(real, other_imaginary)
  across = Primitive.part_sum(across, Primitive.part_product(imaginary, other_real))
  Primitive.complex_like(model, along, across)
end

def Primitive.part_quotient(dividend, division, divisor)
  quotient = dividend.__send__(division, divisor)
  Primitive.kind_of?(quotient, Rational) && quotient.denominator == 1 ? quotient.numerator : quotient
end

# Smith's method: dividing by the larger part first avoids overflow.
def Primitive.divide_complex(complex, division, other)
  real = complex.real
  imaginary = complex.imaginary
  if Primitive.kind_of?(other, Complex)
    if other.real.abs > other.imaginary.abs
      ratio = other.imaginary.__send__(division, other.real)
      real, imaginary = Primitive.part_sum(real, imaginary * ratio), imaginary - (real * ratio)
      other = other.real * (1 + (ratio * ratio))
    else
      ratio = other.real.__send__(division, other.imaginary)
      real, imaginary = Primitive.part_sum(real * ratio, imaginary), (imaginary * ratio) - real
      other = other.imaginary * (1 + (ratio * ratio))
    end
  elsif !Primitive.real?(other)
    return Primitive.coerce_arithmetic(complex, division, other)
  end
  Primitive.complex_like(complex, Primitive.part_quotient(real, division, other),
                         Primitive.part_quotient(imaginary, division, other))
end

def Primitive.complex_from_polar(length, angle)
  return Primitive.complex(length, 0.0) if length == 0 || angle == 0
  return Primitive.complex(-length, 0.0) if Primitive.same?(angle, Math::PI)
  return Primitive.complex(0.0, length) if Primitive.same?(angle, Math::PI / 2)
  return Primitive.complex(0.0, -length) if Primitive.same?(angle, Math::PI * 1.5)

  Primitive.complex(length * Math.cos(angle), length * Math.sin(angle))
end

# The angle is in multiples of pi, so that the axes are met exactly.
def Primitive.complex_from_half_turns(length, half_turns)
  return Primitive.complex(0.0, length) if half_turns % 2 == 0.5
  return Primitive.complex(0.0, -length) if half_turns % 2 == 1.5

  Primitive.complex(length * Math.cos(half_turns * Math::PI), length * Math.sin(half_turns * Math::PI))
end

def Primitive.complex_power(base, exponent)
  return Primitive.complex(1, 0) if Primitive.kind_of?(exponent, Numeric) && Primitive.exact_zero?(exponent)

  exponent = exponent.real if Primitive.kind_of?(exponent, Complex) && Primitive.exact_zero?(exponent.imaginary)
  exponent = exponent.numerator if Primitive.kind_of?(exponent, Rational) && exponent.denominator == 1
  return Primitive.complex(base.real, base.imaginary) if Primitive.same?(exponent, 1)

  special = Primitive.power_of_compass_point(base, exponent) if Primitive.integer?(exponent)
  return special if special
  return Primitive.complex_power_by_squaring(base, exponent) if Primitive.fixnum?(exponent)
  unless Primitive.kind_of?(exponent, Complex) || Primitive.real?(exponent)
    return Primitive.coerce_arithmetic(base, :**, exponent)
  end

  length, angle = base.polar
  if Primitive.kind_of?(exponent, Complex)
    logarithm = Math.log(length)
    return Primitive.complex_from_polar(Math.exp((exponent.real * logarithm) - (exponent.imaginary * angle)),
                                        (angle * exponent.real) + (exponent.imaginary * logarithm))
  end
  Primitive.warn(:always, "in a**b, b may be too big") if Primitive.integer?(exponent)
  Primitive.complex_from_polar(length**exponent, angle * exponent)
end

def Primitive.complex_power_by_squaring(base, exponent)
  return Primitive.complex_power(Primitive.reduced_rational(1, 1) / base, -exponent) if exponent < 0

  result = nil
  while exponent > 0
    result = result ? result * base : base if exponent.odd?
    exponent >>= 1
    base *= base if exponent > 0
  end
  result
end

def Primitive.complex_square_root(number)
  length = number.abs.to_f
  real = number.real.to_f
  imaginary = Math.sqrt((length - real) / 2)
  is_below = Primitive.float?(number.imaginary) ? Primitive.sign_bit?(number.imaginary) : number.imaginary < 0
  Primitive.complex(Math.sqrt((length + real) / 2), is_below ? -imaginary : imaginary)
end

# A number on an axis or a diagonal stays on one, and only its length needs raising. nil for any other.
def Primitive.power_of_compass_point(base, exponent)
  real = base.real
  imaginary = base.imaginary
  diagonal = real != 0 && imaginary != 0
  return if diagonal && (real.abs != imaginary.abs || !Primitive.fixnum?(exponent))

  side = (imaginary == 0 ? real : imaginary).abs
  length = diagonal ? (2 * side * side)**(exponent >> 1) : side**exponent
  length *= side if diagonal && exponent.odd?
  compass = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]]
  direction = compass.index([real <=> 0, imaginary <=> 0]) || 0
  zero = Primitive.float?(length) ? 0.0 : length * 0
  east, north = compass[direction * exponent % 8]
  Primitive.complex(east == 0 ? zero : length * east, north == 0 ? zero : length * north)
end
