# frozen_string_literal: true

class Integer
  class << self
    undef_method :new

    def try_convert(object) = Primitive.try_convert(object, Integer, :to_int)
  end

  alias inspect to_s
  alias modulo %
  alias magnitude abs
  alias to_int to_i

  def succ = self + 1
  alias next succ

  def pred = self - 1
  def zero? = self == 0
  def even? = self & 1 == 0
  def odd? = self & 1 == 1
  def integer? = true
  def ord = self
  def numerator = self
  def denominator = 1
  def to_r = Primitive.reduced_rational(self, 1)
  def rationalize(tolerance = nil) = Primitive.reduced_rational(self, 1)
  def ceildiv(other) = -div(0 - other)
  def anybits?(mask) = self & Primitive.to_int(mask) != 0
  def nobits?(mask) = self & Primitive.to_int(mask) == 0

  def allbits?(mask)
    mask = Primitive.to_int(mask)
    self & mask == mask
  end

  def coerce(other)
    Primitive.integer?(other) ? [other, self] : [Primitive.kernel_float(other), Primitive.kernel_float(self)]
  end
end

def Primitive.bit_field(integer, start, length)
  shifted = integer >> start
  length = Primitive.to_int(length)
  length < 0 || (shifted >= 0 && length >= shifted.bit_length) ? shifted : shifted & ((1 << length) - 1)
end

def Primitive.bit_range(integer, range)
  first, last, is_exclusive = Primitive.range_parts(range)
  extra = is_exclusive ? 0 : 1
  Primitive.to_int(first) if Primitive.float?(first) # Raises for an infinity.
  if Primitive.nil?(first)
    return 0 if last < 0 || Primitive.bit_field(integer, 0, last + extra) == 0
    Primitive.raise(ArgumentError, "The beginless range for Integer#[] results in infinity")
  end
  return integer >> first if Primitive.nil?(last) || first > last

  Primitive.bit_field(integer, first, last - first + extra)
end
