# frozen_string_literal: true

module Kernel
  module_function

  def Complex(real, imaginary = Primitive.undefined, exception: true)
    return Primitive.kernel_complex(real, imaginary) if Primitive.exception_option?(exception)

    Primitive.quiet_complex(real, imaginary)
  end
end

class String
  def to_c = Primitive.parse_complex(self, false) || Primitive.complex(0, 0)
end

def Primitive.kernel_complex(real, imaginary)
  is_plain = Primitive.fixnum?(real) || Primitive.float?(real)
  return Primitive.complex(real, imaginary) if is_plain && (Primitive.fixnum?(imaginary) || Primitive.float?(imaginary))
  return real if Primitive.kind_of?(real, Complex) && Primitive.undefined?(imaginary)
  Primitive.raise(TypeError, "can't convert nil into Complex") if Primitive.nil?(real) || Primitive.nil?(imaginary)

  real = Primitive.complex_operand(real)
  if Primitive.undefined?(imaginary)
    return Primitive.convert(real, Complex, :to_c) unless Primitive.kind_of?(real, Numeric)

    return real.real? ? Primitive.complex(real, 0) : real
  end
  imaginary = Primitive.complex_operand(imaginary)
  unless Primitive.kind_of?(real, Numeric) && Primitive.kind_of?(imaginary, Numeric)
    Primitive.raise(TypeError, "not a real")
  end
  return real if Primitive.kind_of?(real, Complex) && Primitive.exact_zero?(imaginary)

  parts = [real, imaginary].map { Primitive.kind_of?(it, Complex) && it.imaginary == 0 ? it.real : it }
  parts[0].real? && parts[1].real? ? Primitive.complex(parts[0], parts[1]) : real + (imaginary * Complex::I)
end

def Primitive.quiet_complex(real, imaginary)
  Primitive.kernel_complex(real, imaginary)
rescue StandardError => e
  is_unreal = real && !Primitive.kind_of?(real, String) && Primitive.kind_of?(imaginary, Numeric)
  Kernel.raise e if is_unreal || Primitive.kind_of?(e, Encoding::CompatibilityError)
end

def Primitive.complex_operand(value)
  if Primitive.kind_of?(value, String)
    value = Primitive.parse_complex(value, true) || Primitive.raise_unparsable("convert", value)
  end
  Primitive.kind_of?(value, Complex) && Primitive.exact_zero?(value.imaginary) ? value.real : value
end
