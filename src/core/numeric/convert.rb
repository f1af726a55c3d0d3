# frozen_string_literal: true

# The strict conversions to Integer and Float.
module Kernel
  module_function

  def Integer(value, base = Primitive.undefined, exception: true)
    return value if Primitive.integer?(value) && Primitive.undefined?(base) && Primitive.same?(exception, true)

    base = Primitive.undefined?(base) ? 0 : Primitive.to_int32(base)
    return Primitive.kernel_integer(value, base) if Primitive.exception_option?(exception)
    return if Primitive.nil?(value)

    (Primitive.kind_of?(value,
                        String) ? Primitive.parse_integer(value,
                                                          base) : Primitive.kernel_integer(value, base)) rescue nil
  end

  def Float(value, exception: true)
    return Primitive.kernel_float(value) if Primitive.exception_option?(exception)

    return if Primitive.nil?(value)

    (Primitive.kind_of?(value, String) ? Primitive.parse_float(value) : Primitive.kernel_float(value)) rescue nil
  end
end

def Primitive.exception_option?(exception)
  return exception if Primitive.same?(exception, true) || Primitive.same?(exception, false)
  Primitive.raise(ArgumentError, "expected true or false as exception: #{Primitive.inspect(exception)}")
end

def Primitive.kernel_integer(value, base)
  if base != 0
    value = Primitive.try_convert(value, String, :to_str)
    Primitive.raise(ArgumentError, "base specified for non string value") unless value
  end
  return value if Primitive.integer?(value)
  return value.to_i if Primitive.float?(value)
  Primitive.raise(TypeError, "can't convert nil into Integer") if Primitive.nil?(value)
  unless Primitive.kind_of?(value, String)
    integer = Primitive.quiet_to_int(value)
    return integer if Primitive.integer?(integer)

    value = Primitive.try_convert(value, String, :to_str) || (return Primitive.convert(value, Integer, :to_i))
  end
  Primitive.parse_integer(value, base) ||
    Primitive.raise(ArgumentError, "invalid value for Integer(): #{Primitive.inspect(value)}")
end

def Primitive.quiet_to_int(value)
  Primitive.call_if_possible(value, :to_int)
rescue StandardError
  nil
end

def Primitive.kernel_float(value)
  return value if Primitive.float?(value)
  return value.to_f if Primitive.fixnum?(value) || Primitive.kind_of?(value, Rational)
  return Primitive.to_float(value) if Primitive.integer?(value)
  Primitive.raise(TypeError, "can't convert nil into Float") if Primitive.nil?(value)
  return Primitive.convert(value, Float, :to_f) unless Primitive.kind_of?(value, String)

  Primitive.parse_float(value) || Primitive.raise_unparsable("Float", value)
end

def Primitive.raise_unparsable(name, string)
  if string.include?("\0")
    Primitive.raise(ArgumentError, "string #{"for Float " if name == "Float"}contains null byte")
  end
  Primitive.raise(ArgumentError, "invalid value for #{name}(): #{Primitive.inspect(string)}")
end
