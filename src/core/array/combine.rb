# Combinations, permutations and products. Each steps an Array of indices into a copy of the elements.
class Array
  def combination(count)
    count = Primitive.to_long(count)
    unless defined?(yield)
      return Primitive.enumerator(self, :combination, count) { Primitive.binomial(Primitive.array_size(self), count) }
    end
    return self if count < 0 || count > Primitive.array_size(self)
    elements = Primitive.array_copy(self)
    slack = Primitive.array_size(elements) - count
    indices = Array.new(count) { |index| index }
    while true
      yield Primitive.array_pick(elements, indices, count)
      place = count - 1
      place -= 1 while place >= 0 && indices[place] == place + slack
      return self if place < 0
      indices[place] += 1
      indices[place] = indices[place - 1] + 1 while (place += 1) < count
    end
  end

  def repeated_combination(count)
    count = Primitive.to_long(count)
    unless defined?(yield)
      return Primitive.enumerator(self, :repeated_combination, count) do
        count == 0 ? 1 : Primitive.binomial(Primitive.array_size(self) + count - 1, count)
      end
    end
    return self if count < 0 || (count > 0 && Primitive.array_size(self) == 0)
    elements = Primitive.array_copy(self)
    indices = Array.new(count, 0)
    while true
      yield Primitive.array_pick(elements, indices, count)
      place = count - 1
      place -= 1 while place >= 0 && indices[place] == Primitive.array_size(elements) - 1
      return self if place < 0
      indices[place] += 1
      indices[place] = indices[place - 1] while (place += 1) < count
    end
  end

  def permutation(length = nil)
    unless defined?(yield)
      return Primitive.enumerator(self, :permutation, *(Primitive.nil?(length) ? [] : [length])) do
        size = Primitive.array_size(self)
        Primitive.falling_factorial(size, Primitive.nil?(length) ? size : Primitive.to_long(length))
      end
    end
    count = Primitive.nil?(length) ? Primitive.array_size(self) : Primitive.to_long(length)
    elements = Primitive.array_copy(self)
    size = Primitive.array_size(elements)
    return self if count < 0 || count > size
    indices = Array.new(size) { |index| index }
    begin
      yield Primitive.array_pick(elements, indices, count)
    end while Primitive.next_arrangement(indices, count)
    self
  end

  def repeated_permutation(count, &)
    count = Primitive.to_long(count)
    unless defined?(yield)
      return Primitive.enumerator(self, :repeated_permutation, count) do
        count < 0 ? 0 : Primitive.array_size(self)**count
      end
    end
    Primitive.each_tuple(Array.new(count, Primitive.array_copy(self)), &) if count >= 0
    self
  end

  def product(*others, &)
    factors = Primitive.array_map([self, *others]) { |factor| Primitive.array_copy(Primitive.to_ary(factor)) }
    if defined?(yield)
      Primitive.each_tuple(factors, &)
      return self
    end
    count = 1
    Primitive.array_each(factors) { |factor| count *= Primitive.array_size(factor) }
    Primitive.raise(RangeError, "too big to product") unless count < 1 << 63
    Primitive.array_check_size(count)
    result = Primitive.array_with_capacity(count)
    Primitive.each_tuple(factors) { |tuple| result << tuple }
    result
  end
end

def Primitive.array_pick(elements, indices, count)
  picked = Primitive.array_with_capacity(count)
  picked << elements[indices[Primitive.array_size(picked)]] while Primitive.array_size(picked) < count
  picked
end

# Moves on to the next choice of the first `count` indices, in lexical order. Those after them stay sorted.
def Primitive.next_arrangement(indices, count)
  size = Primitive.array_size(indices)
  Primitive.reverse_from(indices, count)
  place = size - 2
  place -= 1 while place >= 0 && indices[place] > indices[place + 1]
  return false if place < 0
  larger = size - 1
  larger -= 1 while indices[larger] < indices[place]
  indices[place], indices[larger] = indices[larger], indices[place]
  Primitive.reverse_from(indices, place + 1)
  true
end

def Primitive.reverse_from(array, low)
  high = Primitive.array_size(array)
  while low < (high -= 1)
    array[low], array[high] = array[high], array[low]
    low += 1
  end
end

def Primitive.each_tuple(factors)
  return if factors.any? { |factor| Primitive.array_size(factor) == 0 }
  count = Primitive.array_size(factors)
  indices = Array.new(count, 0)
  begin
    tuple = Primitive.array_with_capacity(count)
    place = -1
    tuple << factors[place][indices[place]] while (place += 1) < count
    yield tuple
    indices[place] = 0 while (place -= 1) >= 0 && (indices[place] += 1) == Primitive.array_size(factors[place])
  end while place >= 0
end

def Primitive.falling_factorial(size, count)
  return 0 if count < 0 || count > size
  product = 1
  product *= size - count while (count -= 1) >= 0
  product
end

def Primitive.binomial(size, count)
  return 0 if count < 0 || count > size
  count = size - count if count > size - count
  Primitive.falling_factorial(size, count) / Primitive.falling_factorial(count, count)
end
