# Sorting, and the least and greatest elements. A direction is 1 for the greatest and -1 for the least.
module Enumerable
  def sort(&) = Primitive.array_sort(Primitive.elements(self), &)

  def sort_by(&)
    defined?(yield) ? Primitive.sort_by(self, &) : Primitive.sized_enumerator(self, :sort_by)
  end

  def min(count = nil, &)
    Primitive.nil?(count) ? Primitive.extreme(self, -1, &) : Primitive.extremes(self, count, -1, &)
  end

  def max(count = nil, &)
    Primitive.nil?(count) ? Primitive.extreme(self, 1, &) : Primitive.extremes(self, count, 1, &)
  end

  def min_by(count = nil, &) = Primitive.extreme_by(self, :min_by, count, -1, &)
  def max_by(count = nil, &) = Primitive.extreme_by(self, :max_by, count, 1, &)

  def minmax(&)
    least = greatest = Primitive.undefined
    Primitive.each_element(self) do |element|
      next least = greatest = element if Primitive.undefined?(least)
      least = element if Primitive.order_by(element, least, &) < 0
      greatest = element if Primitive.order_by(element, greatest, &) > 0
    end
    Primitive.undefined?(least) ? [nil, nil] : [least, greatest]
  end

  def minmax_by
    return Primitive.sized_enumerator(self, :minmax_by) unless defined?(yield)
    least = greatest = nil
    lowest = highest = Primitive.undefined
    Primitive.each_element(self) do |element|
      key = yield element
      first = Primitive.undefined?(lowest)
      least, lowest = element, key if first || Primitive.order_by(key, lowest) < 0
      greatest, highest = element, key if first || Primitive.order_by(key, highest) > 0
    end
    [least, greatest]
  end
end

# -1, 0 or 1, by the block or else by <=>.
def Primitive.order_by(left, right)
  return Primitive.order_sign(yield(left, right), left, right) if defined?(yield)
  Primitive.fixnum?(left) && Primitive.fixnum?(right) ? left <=> right : Primitive.order_of(left, right)
end

def Primitive.sort_by(source)
  values = []
  keys = []
  Primitive.each_element(source) do |element|
    keys << yield(element)
    values << element
  end
  Primitive.array_sort_by(values, keys)
end

def Primitive.extreme(source, direction, &)
  best = Primitive.undefined
  Primitive.each_element(source) do |element|
    best = element if Primitive.undefined?(best) || Primitive.order_by(element, best, &) == direction
  end
  Primitive.undefined?(best) ? nil : best
end

def Primitive.extreme_by(source, name, count, direction, &)
  unless Primitive.nil?(count)
    return Primitive.sized_enumerator(source, name, count) unless defined?(yield)
    count = Primitive.extreme_count(count)
    return count == 0 ? [] : Primitive.end_of_sorted(Primitive.sort_by(source, &), count, direction)
  end
  return Primitive.sized_enumerator(source, name) unless defined?(yield)
  best = nil
  best_key = Primitive.undefined
  Primitive.each_element(source) do |element|
    key = yield element
    next unless Primitive.undefined?(best_key) || Primitive.order_by(key, best_key) == direction
    best = element
    best_key = key
  end
  best
end

# Sorts whenever enough has piled up, so that a long source needs no more memory than the answer does.
def Primitive.extremes(source, count, direction, &)
  count = Primitive.extreme_count(count)
  candidates = []
  return candidates if count == 0
  Primitive.each_element(source) do |element|
    next if Primitive.array_size(candidates << element) < (count * 4) + 256
    candidates = Primitive.end_of_sorted(Primitive.array_sort(candidates, &), count, direction)
  end
  Primitive.end_of_sorted(Primitive.array_sort(candidates, &), count, direction)
end

def Primitive.extreme_count(count)
  count = Primitive.to_long(count)
  count < 0 ? Primitive.raise(ArgumentError, "negative size (#{count})") : count
end

def Primitive.end_of_sorted(sorted, count, direction)
  Primitive.array_slice(direction > 0 ? Primitive.array_reverse(sorted) : sorted, 0, count)
end
