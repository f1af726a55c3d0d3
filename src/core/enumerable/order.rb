# Sorting, and the least and greatest elements. A direction is 1 for the greatest and -1 for the least.
module Enumerable
  def sort(&) = Primitive.array_sort(Primitive.elements(self), &)

  def sort_by(&)
    return Primitive.sized_enumerator(self, :sort_by) unless defined?(yield)
    Primitive.sort_by(self, &)
  end

  def min(count = nil, &)
    Primitive.nil?(count) ? Primitive.extreme(self, -1, &) : Primitive.extremes(self, count, -1, &)
  end

  def max(count = nil, &)
    Primitive.nil?(count) ? Primitive.extreme(self, 1, &) : Primitive.extremes(self, count, 1, &)
  end

  def min_by(count = nil, &) = Primitive.extreme_by(self, :min_by, count, -1, &)
  def max_by(count = nil, &) = Primitive.extreme_by(self, :max_by, count, 1, &)

  def minmax(&block) = Primitive.both_extremes(self, block) { |element| element }

  def minmax_by(&)
    return Primitive.sized_enumerator(self, :minmax_by) unless defined?(yield)
    Primitive.both_extremes(self, nil, &)
  end
end

# By the keys that the block gives. Taking the elements in pairs needs three comparisons for two.
def Primitive.both_extremes(source, comparison, &)
  least = greatest = low = nil
  lowest = highest = low_key = Primitive.undefined
  Primitive.each_yield(source) do |high, values|
    high_key = values ? Primitive.yield_packed(high, values, &) : yield(high)
    if Primitive.undefined?(low_key)
      low = high
      next low_key = high_key
    end
    order = Primitive.order_with(low_key, high_key, comparison)
    low, high, low_key, high_key = high, low, high_key, low_key if order > 0
    high, high_key = low, low_key if order == 0
    first = Primitive.undefined?(lowest)
    least, lowest = low, low_key if first || Primitive.order_with(low_key, lowest, comparison) < 0
    greatest, highest = high, high_key if first || Primitive.order_with(high_key, highest, comparison) > 0
    low_key = Primitive.undefined
  end
  return [least, greatest] if Primitive.undefined?(low_key)
  return [low, low] if Primitive.undefined?(lowest)
  [Primitive.order_with(low_key, lowest, comparison) < 0 ? low : least,
   Primitive.order_with(low_key, highest, comparison) > 0 ? low : greatest]
end

# -1, 0 or 1, by the block or else by <=>.
def Primitive.order_by(left, right)
  return Primitive.order_sign(yield(left, right), left, right) if defined?(yield)
  Primitive.fixnum?(left) && Primitive.fixnum?(right) ? left <=> right : Primitive.order_of(left, right)
end

def Primitive.sort_by(source, &)
  elements = []
  keys = []
  Primitive.each_yield(source) do |element, values|
    keys << (values ? Primitive.yield_packed(element, values, &) : yield(element))
    elements << element
  end
  Primitive.array_sort_by(elements, keys)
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
    return Primitive.extremes_by(source, count, direction, nil, &)
  end
  return Primitive.sized_enumerator(source, name) unless defined?(yield)
  best = nil
  best_key = Primitive.undefined
  Primitive.each_yield(source) do |element, values|
    key = values ? Primitive.yield_packed(element, values, &) : yield(element)
    next unless Primitive.undefined?(best_key) || Primitive.order_by(key, best_key) == direction
    best = element
    best_key = key
  end
  best
end
