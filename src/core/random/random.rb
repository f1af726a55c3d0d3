# frozen_string_literal: true

class Random
  Base.include(Formatter)
  Base.extend(Formatter)

  private

  def state = marshal_dump[0]
  def left = marshal_dump[1]
end

def Primitive.random_strictly(source, limit)
  number = Primitive.random_below(source, limit) unless Primitive.nil?(limit)
  Primitive.to_int(limit) if number == false
  number || Primitive.raise(ArgumentError, "invalid argument - #{limit}")
end

def Primitive.random_leniently(source, limit)
  number = Primitive.random_below(source, limit) unless Primitive.nil?(limit)
  Primitive.raise(ArgumentError, "invalid argument - #{limit}") if number == false
  number || Primitive.random_float(source, false)
end

def Primitive.kernel_rand(source, limit)
  return Primitive.random_float(source, false) unless limit

  number = Primitive.random_in_range(source, limit)
  return number unless number == false

  limit = Primitive.to_int(limit).abs
  limit == 0 ? Primitive.random_float(source, false) : Primitive.random_integer(source, limit)
end

# nil if the limit leaves nothing to choose from, and false if it is no limit at all.
def Primitive.random_below(source, limit)
  if Primitive.float?(limit)
    return if Primitive.finite_float(limit) < 0

    return Primitive.random_float(source, false) * (limit == 0 ? 1 : limit)
  end
  integer = Primitive.call_if_possible(limit, :to_int)
  return Primitive.random_in_range(source, limit) unless Primitive.integer?(integer)

  Primitive.random_integer(source, integer) if integer > 0
end

def Primitive.random_in_range(source, limit)
  range = Primitive.try_range(limit) or return false
  first, last, is_exclusive = Primitive.range_parts(range)
  raise Errno::EDOM if Primitive.nil?(first) || Primitive.nil?(last)
  return false unless Primitive.integer?(last) || Primitive.responds_to?(last, :-)

  width = last.__send__(:-, first)
  count = Primitive.float?(width) || Primitive.integer?(width) ? width : Primitive.call_if_possible(width, :to_int)
  return Primitive.random_in_float_range(source, first, last, width, !is_exclusive) unless Primitive.integer?(count)

  count += 1 unless is_exclusive
  first.__send__(:+, Primitive.random_integer(source, count)) if count > 0
end

def Primitive.random_in_float_range(source, first, last, width, inclusive)
  return unless Primitive.kind_of?(width, Numeric)

  width = Primitive.to_float(width)
  unless width.finite?
    # The width of two finite ends can overflow, but half of it cannot.
    low = Primitive.finite_float(first) / 2
    high = Primitive.finite_float(last) / 2
    return high > low ? ((Primitive.random_float(source, inclusive) - 0.5) * (high - low) * 2) + (high + low) : nil
  end
  return first.__send__(:+, Primitive.random_float(source, inclusive) * width) if width > 0

  first + 0.0 if width == 0 && inclusive
end

def Primitive.finite_float(number)
  number = Primitive.to_float(number)
  number.finite? ? number : raise(Errno::EDOM)
end
