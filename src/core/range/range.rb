# A Range's ends: reading, comparing and printing them, and what lies between them.
class Range
  def begin = @begin
  def end = @end
  def exclude_end? = @exclude_end ? true : false

  def initialize_copy(other)
    Primitive.copy_variables(self, Primitive.check_copy(self, other), :begin, :end, :exclude_end)
  end

  def ==(other) = Primitive.same_range?(self, other, :==) { |left, right| Primitive.equal?(left, right) }
  def eql?(other) = Primitive.same_range?(self, other, :eql?) { |left, right| left.eql?(right) }
  def hash = [:range, @begin, @end, @exclude_end].hash

  def to_s = Primitive.array_join([Primitive.to_s(@begin), @exclude_end ? "..." : "..", Primitive.to_s(@end)], "")

  def inspect
    dots = @exclude_end ? "..." : ".."
    Primitive.guard_recursion(:inspect, self) do |recursive|
      next "(... #{dots} ...)" if recursive
      first = Primitive.nil?(@begin) && !Primitive.nil?(@end) ? "" : Primitive.inspect(@begin)
      last = Primitive.nil?(@end) && !Primitive.nil?(@begin) ? "" : Primitive.inspect(@end)
      Primitive.array_join([first, dots, last], "")
    end
  end

  def ===(value) = Primitive.range_covers?(@begin, @end, @exclude_end, value)

  def cover?(value)
    return Primitive.range_covers_range?(self, value) if !Primitive.fixnum?(value) && Primitive.kind_of?(value, Range)
    Primitive.range_covers?(@begin, @end, @exclude_end, value)
  end

  def include?(value)
    if Primitive.fixnum?(@begin) || Primitive.continuous?(@begin) || Primitive.continuous?(@end)
      return Primitive.range_covers?(@begin, @end, @exclude_end, value)
    end
    if Primitive.nil?(@begin) || Primitive.nil?(@end)
      return true if Primitive.same?(@begin, @end) && Primitive.continuous?(value)
      Primitive.raise(TypeError, "cannot determine inclusion in beginless/endless ranges")
    end
    strings = Primitive.kind_of?(@begin, String) && Primitive.kind_of?(@end, String)
    strings ? Primitive.string_range_includes?(@begin, @end, @exclude_end, value) : super
  end

  def overlap?(other)
    unless Primitive.kind_of?(other, Range)
      Primitive.raise(TypeError, "wrong argument type #{Primitive.class_of(other)} (expected Range)")
    end
    first, last, exclusive = Primitive.range_parts(other)
    return false if Primitive.empty_between?(@begin, last, exclusive)
    return false if Primitive.empty_between?(first, @end, @exclude_end)
    if !Primitive.nil?(@begin) && !Primitive.nil?(first)
      return false if Primitive.nil?(@begin <=> first)
    elsif Primitive.nil?(@begin) && Primitive.nil?(first) && !Primitive.nil?(@end) && !Primitive.nil?(last)
      return !Primitive.nil?(@end <=> last)
    end
    !Primitive.empty_between?(@begin, @end, @exclude_end) && !Primitive.empty_between?(first, last, exclusive)
  end

  def min(count = Primitive.undefined)
    Primitive.raise(RangeError, "cannot get the minimum of beginless range") if Primitive.nil?(@begin)
    if defined?(yield)
      return super(Primitive.undefined?(count) ? nil : count) unless Primitive.nil?(@end)
      Primitive.raise(RangeError, "cannot get the minimum of endless range with custom comparison method")
    end
    return Primitive.take_from_range(self, count) unless Primitive.undefined?(count)
    order = Primitive.nil?(@end) ? -1 : Primitive.order_by(@begin, @end)
    order > 0 || (order == 0 && @exclude_end) ? nil : @begin
  end

  def max(count = Primitive.undefined)
    Primitive.raise(RangeError, "cannot get the maximum of endless range") if Primitive.nil?(@end)
    counted = !Primitive.undefined?(count)
    if defined?(yield) || (@exclude_end && !Primitive.kind_of?(@end, Numeric))
      return super(counted ? count : nil) unless Primitive.nil?(@begin)
      Primitive.raise(RangeError, "cannot get the maximum of beginless range with custom comparison method")
    end
    return Primitive.take_from_range(self, count, true) if counted
    order = Primitive.nil?(@begin) ? -1 : Primitive.order_by(@begin, @end)
    return nil if order > 0
    return @end unless @exclude_end
    Primitive.raise(TypeError, "cannot exclude non Integer end value") unless Primitive.integer?(@end)
    return nil if order == 0
    return @end - 1 if Primitive.nil?(@begin) || Primitive.integer?(@begin)
    Primitive.raise(TypeError, "cannot exclude end value with non Integer begin value")
  end

  def minmax
    return super if defined?(yield)
    greatest = __send__(:max)
    [__send__(:min), greatest]
  end

  def bsearch(&)
    floats = Primitive.float?(@begin) || Primitive.float?(@end)
    ends = [@begin, @end].compact
    unless floats || (!ends.empty? && ends.all?(Integer))
      Primitive.raise(TypeError, "can't do binary search for #{Primitive.class_of(@begin)}")
    end
    return Primitive.enumerator(self, :bsearch) unless defined?(yield)
    return Primitive.bsearch_floats(@begin, @end, @exclude_end, &) if floats
    return Primitive.bsearch_integers(@begin, Primitive.bsearch_bound(@begin, 1, &) + 1, &) unless @end
    Primitive.bsearch_integers(@begin || Primitive.bsearch_bound(@end, -1, &), @exclude_end ? @end : @end + 1, &)
  end

  alias member? include?
end

def Primitive.range_parts(range)
  [Primitive.get_ivar(range, :begin), Primitive.get_ivar(range, :end), Primitive.get_ivar(range, :exclude_end)]
end

def Primitive.same_range?(range, other, name)
  return true if Primitive.same?(range, other)
  return false unless Primitive.kind_of?(other, Range)
  left = Primitive.range_parts(range)
  right = Primitive.range_parts(other)
  Primitive.guard_recursion(name, range, other) do |recursive|
    recursive || (yield(left[0], right[0]) && yield(left[1], right[1]) ? Primitive.same?(left[2], right[2]) : false)
  end
end

# -1, 0 or 1, and 2 for what cannot be compared.
def Primitive.range_order(left, right)
  order = left <=> right
  Primitive.nil?(order) ? 2 : Primitive.order_sign(order, left, right)
end

def Primitive.empty_between?(first, last, exclusive)
  !Primitive.nil?(first) && !Primitive.nil?(last) && Primitive.range_order(first, last) > (exclusive ? -1 : 0)
end

def Primitive.range_covers?(first, last, exclusive, value)
  if Primitive.fixnum?(value) && Primitive.fixnum?(first) && Primitive.fixnum?(last)
    return first <= value && (exclusive ? value < last : value <= last)
  end
  (Primitive.nil?(first) || Primitive.range_order(first, value) <= 0) &&
    (Primitive.nil?(last) || Primitive.range_order(value, last) <= (exclusive ? -1 : 0))
end

def Primitive.range_covers_range?(range, other)
  first, last, exclusive = Primitive.range_parts(range)
  inner_first, inner_last, inner_exclusive = Primitive.range_parts(other)
  return false if Primitive.nil?(inner_last) && !Primitive.nil?(last)
  return false if Primitive.nil?(inner_first) && !Primitive.nil?(first)
  return false if Primitive.empty_between?(inner_first, inner_last, inner_exclusive)
  return false unless Primitive.nil?(inner_first) || Primitive.range_covers?(first, last, exclusive, inner_first)
  order = Primitive.nil?(last) && !Primitive.nil?(inner_last) ? 1 : Primitive.range_order(last, inner_last)
  return false if order == 2
  return order > 0 if exclusive && !inner_exclusive
  return order >= 0 if order >= 0 || exclusive || !inner_exclusive
  greatest = begin
    other.__send__(:max)
  rescue TypeError
    nil
  end
  !Primitive.nil?(greatest) && Primitive.range_order(last, greatest) >= 0
end

# Whether a Range with this end includes whatever it covers.
def Primitive.continuous?(value)
  return true if Primitive.kind_of?(value, Numeric) || Primitive.kind_of?(value, Time)
  Primitive.integer?(Primitive.call_if_possible(value, :to_int))
end

def Primitive.string_range_includes?(first, last, exclusive, value)
  value = Primitive.try_convert(value, String, :to_str)
  return false unless value
  if first.bytesize == 1 && last.bytesize == 1 && first.ascii_only? && last.ascii_only?
    return false unless value.bytesize == 1
    return Primitive.range_covers?(first.getbyte(0), last.getbyte(0), exclusive, value.getbyte(0))
  end
  Primitive.string_upto(first, last, exclusive) { |string| return true if string == value }
  false
end

def Primitive.bsearch_integers(low, limit)
  found = nil
  while low < limit
    middle = (low + limit - 1) >> 1
    verdict = yield middle
    found = middle if Primitive.same?(verdict, true)
    side = Primitive.bsearch_side(verdict)
    return middle if side == 0
    side < 0 ? limit = middle : low = middle + 1
  end
  found
end

# Doubles its distance from the start until the answer can be no farther.
def Primitive.bsearch_bound(start, distance)
  distance *= 2 while Primitive.bsearch_side(yield(start + distance)) * distance > 0
  start + distance
end

def Primitive.bsearch_floats(first, last, exclusive)
  low = Primitive.float_rank(Primitive.nil?(first) ? -Float::INFINITY : Kernel.Float(first))
  high = Primitive.float_rank(Primitive.nil?(last) ? Float::INFINITY : Kernel.Float(last))
  high += 1 unless exclusive
  centre = (low + high) / 2 # Distances from it are mostly fixnums, which ranks are not.
  found = Primitive.bsearch_integers(low - centre, high - centre) { |gap| yield Primitive.float_at_rank(centre, gap) }
  found && Primitive.float_at_rank(centre, found)
end
