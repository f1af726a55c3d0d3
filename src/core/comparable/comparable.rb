# frozen_string_literal: true

module Comparable
  def <(other) = Primitive.compare_strictly(self, other) < 0
  def <=(other) = Primitive.compare_strictly(self, other) <= 0
  def >(other) = Primitive.compare_strictly(self, other) > 0
  def >=(other) = Primitive.compare_strictly(self, other) >= 0
  def ==(other) = Primitive.same?(self, other) || Primitive.compares_equal?(self, other)
  def between?(min, max) = Primitive.compare_strictly(self, min) >= 0 && Primitive.compare_strictly(self, max) <= 0

  def clamp(min, max = Primitive.undefined)
    return Primitive.clamp_to_range(self, min) if Primitive.undefined?(max)

    Primitive.clamp(self, min, max)
  end
end

def Primitive.compare_strictly(left, right)
  order = left <=> right
  Primitive.fixnum?(order) ? order : Primitive.sign_of_comparison(order, left, right)
end

def Primitive.compares_equal?(left, right)
  order = Primitive.guard_recursion(:==, left, right) { |recursive| left <=> right unless recursive }
  !Primitive.nil?(order) && Primitive.sign_of_comparison(order, left, right) == 0
end

def Primitive.clamp(value, min, max)
  unless Primitive.nil?(min)
    if !Primitive.nil?(max) && Primitive.compare_strictly(min, max) > 0
      Primitive.raise(ArgumentError, "min argument must be less than or equal to max argument")
    end
    order = Primitive.compare_strictly(value, min)
    return value if order == 0
    return min if order < 0
  end
  Primitive.nil?(max) || Primitive.compare_strictly(value, max) <= 0 ? value : max
end

def Primitive.clamp_to_range(value, limits)
  range = Primitive.try_range(limits)
  Primitive.raise(TypeError, "wrong argument type #{Primitive.kind_name(limits)} (expected Range)") unless range
  max = Primitive.get_ivar(range, :end)
  if Primitive.get_ivar(range, :exclude_end) && !Primitive.nil?(max)
    Primitive.raise(ArgumentError, "cannot clamp with an exclusive range")
  end
  Primitive.clamp(value, Primitive.get_ivar(range, :begin), max)
end
