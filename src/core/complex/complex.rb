# frozen_string_literal: true

# A plain frozen object whose parts are any real numbers.
class Complex
  class << self
    undef_method :new, :allocate

    def rectangular(real, imaginary = 0)
      Primitive.complex_of_class(self, Primitive.real_part(real), Primitive.real_part(imaginary))
    end
    alias rect rectangular

    def polar(length, angle = 0)
      Primitive.complex_as(self,
                           Primitive.complex_from_polar(Primitive.real_part(length), Primitive.real_part(angle)))
    end

    private

    def convert(real, imaginary = Primitive.undefined)
      Primitive.complex_as(self, Primitive.kernel_complex(real, imaginary))
    end
  end

  undef_method :%, :div, :divmod, :modulo, :remainder, :floor, :ceil, :round, :truncate, :step, :i, :positive?,
               :negative?, :<, :<=, :>, :>=, :between?, :clamp

  def real = @real
  def real? = false
  def finite? = @real.finite? && @imaginary.finite?
  def infinite? = @real.infinite? || @imaginary.infinite? ? 1 : nil
  def -@ = Primitive.complex_like(self, -@real, -@imaginary)
  def abs2 = (@real * @real) + (@imaginary * @imaginary)
  def polar = [abs, arg]
  def denominator = @real.denominator.lcm(@imaginary.denominator)

  def imaginary = @imaginary
  alias imag imaginary

  def rectangular = [@real, @imaginary]
  alias rect rectangular

  def conjugate = Primitive.complex_like(self, @real, -@imaginary)
  alias conj conjugate

  def arg = Math.atan2(@imaginary, @real)
  alias angle arg
  alias phase arg

  def abs
    return Math.hypot(@real, @imaginary) unless @real == 0 || @imaginary == 0

    length = (@real == 0 ? @imaginary : @real).abs
    Primitive.float?(@real) || Primitive.float?(@imaginary) ? length.to_f : length
  end
  alias magnitude abs

  def numerator
    common = denominator
    Primitive.complex_like(self, @real.numerator * (common / @real.denominator),
                           @imaginary.numerator * (common / @imaginary.denominator))
  end

  def +(other)
    return Primitive.complex_by_calls(self, :+, other) unless Primitive.core_method?(@real, :+)

    if Primitive.kind_of?(other, Complex)
      return Primitive.complex_like(self, @real + other.real, @imaginary + other.imaginary)
    end
    return Primitive.coerce_arithmetic(self, :+, other) unless Primitive.real?(other)

    Primitive.complex_like(self, @real + other, @imaginary)
  end

  def -(other)
    return Primitive.complex_by_calls(self, :-, other) unless Primitive.core_method?(@real, :-)

    if Primitive.kind_of?(other, Complex)
      return Primitive.complex_like(self, @real - other.real, @imaginary - other.imaginary)
    end
    return Primitive.coerce_arithmetic(self, :-, other) unless Primitive.real?(other)

    Primitive.complex_like(self, @real - other, @imaginary)
  end

  def *(other)
    return Primitive.complex_by_calls(self, :*, other) unless Primitive.core_method?(@real, :*)

    if Primitive.kind_of?(other, Complex)
      return Primitive.complex_product(self, @real, @imaginary, other.real, other.imaginary)
    end
    return Primitive.coerce_arithmetic(self, :*, other) unless Primitive.real?(other)

    Primitive.complex_like(self, Primitive.scale_part(@real, other), Primitive.scale_part(@imaginary, other))
  end

  def /(other) = Primitive.divide_complex(self, :quo, other)
  alias quo /

  def fdiv(other) = Primitive.divide_complex(self, :fdiv, other)
  def **(other) = Primitive.complex_as(Primitive.class_of(self), Primitive.complex_power(self, other))

  def ==(other)
    return @real == other.real && @imaginary == other.imaginary ? true : false if Primitive.kind_of?(other, Complex)

    (Primitive.real?(other) ? @real == other && @imaginary == 0 : other == self) ? true : false
  end

  def <=>(other)
    return Primitive.coerce_comparison(self, other) unless Primitive.kind_of?(other, Numeric)
    return unless @imaginary == 0
    return @real <=> other if other.real?

    @real <=> other.real if other.imaginary == 0
  end

  def eql?(other)
    Primitive.kind_of?(other, Complex) && Primitive.same?(Primitive.class_of(@real), Primitive.class_of(other.real)) &&
      Primitive.same?(Primitive.class_of(@imaginary), Primitive.class_of(other.imaginary)) && self == other
  end

  def hash = [Complex, @real, @imaginary].hash

  def coerce(other)
    return [other, self] if Primitive.kind_of?(other, Complex)
    return [Primitive.complex(other, 0), self] if Primitive.real?(other)
    Primitive.raise(TypeError, "#{Primitive.class_of(other)} can't be coerced into Complex")
  end

  def to_c = self
  def to_i = Primitive.purely_real(self, Integer).to_i
  def to_f = Primitive.purely_real(self, Float).to_f
  def to_r = (Primitive.vanishing?(@imaginary) ? @real : Primitive.purely_real(self, Rational)).to_r
  def to_s = Primitive.complex_text(self, :to_s)
  def inspect = Primitive.complex_text(self, :inspect).prepend("(") << ")"

  def rationalize(tolerance = Primitive.undefined)
    real = Primitive.purely_real(self, Rational)
    Primitive.undefined?(tolerance) ? real.rationalize : real.rationalize(tolerance)
  end

  private

  def marshal_dump = [@real, @imaginary]
end

def Primitive.complex_as(klass, number)
  return number if Primitive.same?(klass, Complex) || !Primitive.kind_of?(number, Complex)

  Primitive.complex_of_class(klass, number.real, number.imaginary)
end

Complex::I = Primitive.complex(0, 1)

def Primitive.complex_literal(imaginary) = Primitive.complex(0, imaginary)
def Primitive.real?(object) = Primitive.kind_of?(object, Numeric) && object.real?

def Primitive.real_part(number)
  return number.real if Primitive.kind_of?(number, Complex) && number.imaginary == 0

  Primitive.real?(number) ? number : Primitive.raise(TypeError, "not a real")
end

def Primitive.vanishing?(number)
  number == 0 || (!Primitive.float?(number) && Primitive.try_convert(number, Rational, :to_r) == 0)
end

def Primitive.purely_real(complex, target)
  return complex.real if Primitive.exact_zero?(complex.imaginary)
  Primitive.raise(RangeError, "can't convert #{complex} into #{target}")
end

def Primitive.complex_text(complex, conversion)
  imaginary = complex.imaginary
  negative = Primitive.float?(imaginary) ? Primitive.sign_bit?(imaginary) && !imaginary.nan? : imaginary < 0
  text = String.new(encoding: Encoding::US_ASCII)
  text << complex.real.__send__(conversion) << (negative ? "-" : "+") << imaginary.abs.__send__(conversion)
  text << (text.getbyte(-1).between?("0".ord, "9".ord) ? "i" : "*i")
end
