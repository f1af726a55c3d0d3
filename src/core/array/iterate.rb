# The Array methods that yield each element. The block may resize the Array, so every loop rereads its size.
class Array
  def initialize(size = Primitive.undefined, value = Primitive.undefined)
    count = Primitive.array_initialize(self, size, value, defined?(yield) ? true : false)
    index = 0
    while index < count
      Primitive.array_store(self, index, yield(index))
      index += 1
    end
    self
  end

  alias to_s inspect

  def freeze = Primitive.freeze(self)

  def each
    return Primitive.counted_enumerator(self, :each) unless defined?(yield)
    index = 0
    while index < Primitive.array_size(self)
      yield Primitive.array_at(self, index)
      index += 1
    end
    self
  end

  def each_index
    return Primitive.counted_enumerator(self, :each_index) unless defined?(yield)
    index = 0
    while index < Primitive.array_size(self)
      yield index
      index += 1
    end
    self
  end

  def reverse_each
    return Primitive.counted_enumerator(self, :reverse_each) unless defined?(yield)
    index = Primitive.array_size(self)
    while (index -= 1) >= 0
      yield Primitive.array_at(self, index)
      index = Primitive.array_size(self) if index > Primitive.array_size(self)
    end
    self
  end

  def map
    return Primitive.counted_enumerator(self, Primitive.called_name) unless defined?(yield)
    result = Primitive.array_with_capacity(Primitive.array_size(self))
    index = 0
    while index < Primitive.array_size(self)
      result << yield(Primitive.array_at(self, index))
      index += 1
    end
    result
  end

  def map!
    return Primitive.counted_enumerator(self, Primitive.called_name) unless defined?(yield)
    Primitive.check_mutable(self)
    index = 0
    while index < Primitive.array_size(self)
      Primitive.array_store(self, index, yield(Primitive.array_at(self, index)))
      index += 1
    end
    self
  end

  def cycle(count = Primitive.undefined, &)
    return Primitive.cycle_enumerator(self, count) { Primitive.array_size(self) } unless defined?(yield)
    count = Primitive.cycle_count(count)
    Primitive.array_each(self, &) while Primitive.array_size(self) > 0 && (!count || (count -= 1) >= 0)
    nil
  end

  def zip(*others, &)
    size = Primitive.array_size(self)
    spreads = defined?(yield) && (Primitive.array_size(others) == 0 || Primitive.lambda_given?(&)) &&
              Primitive.block_arity(&) > 1
    others = Primitive.arrays_to_zip(others, size) if size > 0
    result = defined?(yield) ? nil : Primitive.array_with_capacity(size)
    index = 0
    while index < Primitive.array_size(self)
      row = Primitive.zipped_row(Primitive.array_at(self, index), others, index)
      result ? result << row : spreads ? yield(*row) : yield(row)
      index += 1
    end
    result
  end

  def to_h(&)
    spreads = Primitive.lambda_given?(&)
    result = {}
    index = 0
    while index < Primitive.array_size(self)
      element = Primitive.array_at(self, index)
      element = spreads ? Primitive.yield_spread(element, &) : yield(element) if defined?(yield)
      pair = Primitive.array_try_convert(element)
      unless pair
        Primitive.raise(TypeError, "wrong element type #{Primitive.class_of(element)} at #{index} (expected array)")
      end
      size = Primitive.array_size(pair)
      Primitive.raise(ArgumentError, "wrong array length at #{index} (expected 2, was #{size})") unless size == 2
      Primitive.hash_store(result, Primitive.array_at(pair, 0), Primitive.array_at(pair, 1))
      index += 1
    end
    result
  end

  def sum(total = 0)
    return total if Primitive.array_size(self) == 0
    return Primitive.array_sum(self, total) unless defined?(yield)
    running = Primitive.fixnum?(total) ? nil : Primitive.array_sum_start(total)
    index = 0
    while index < Primitive.array_size(self)
      term = yield Primitive.array_at(self, index)
      if running || !Primitive.fixnum?(term)
        running = Primitive.sum_add(running || Primitive.sum_start(total), term)
      else
        total += term
      end
      index += 1
    end
    running ? Primitive.sum_result(running) : total
  end

  def max(count = nil, &)
    return Primitive.extremes(self, count, 1, &) unless Primitive.nil?(count)
    return Primitive.array_extreme_by_block(self, 1, &) if defined?(yield)
    first = Primitive.array_at(self, 0)
    second = Primitive.array_at(self, 1)
    pair = Primitive.array_size(self) == 2 && Primitive.fixnum?(first) && Primitive.fixnum?(second)
    # Spelled out so that compiled code need not make the Array of `[a, b].max`.
    return (first <=> second) < 0 ? second : first if pair
    Primitive.array_extreme(self, 1)
  end

  def min(count = nil, &)
    return Primitive.extremes(self, count, -1, &) unless Primitive.nil?(count)
    return Primitive.array_extreme_by_block(self, -1, &) if defined?(yield)
    first = Primitive.array_at(self, 0)
    second = Primitive.array_at(self, 1)
    pair = Primitive.array_size(self) == 2 && Primitive.fixnum?(first) && Primitive.fixnum?(second)
    return (first <=> second) > 0 ? second : first if pair
    Primitive.array_extreme(self, -1)
  end

  def minmax
    return super if defined?(yield)
    [Primitive.array_extreme(self, -1), Primitive.array_extreme(self, 1)]
  end

  def sort_by!(&)
    return Primitive.counted_enumerator(self, :sort_by!) unless defined?(yield)
    Primitive.check_mutable(self)
    Primitive.array_size(self) > 1 ? Primitive.array_replace(self, sort_by(&)) : self
  end

  alias collect map
  alias collect! map!
end

def Primitive.array_each(array)
  index = 0
  while index < Primitive.array_size(array)
    yield Primitive.array_at(array, index)
    index += 1
  end
  array
end

def Primitive.array_map(array)
  result = Primitive.array_with_capacity(Primitive.array_size(array))
  index = 0
  while index < Primitive.array_size(array)
    result << yield(Primitive.array_at(array, index))
    index += 1
  end
  result
end

def Primitive.array_extreme(array, direction)
  best = Primitive.core_method?(0, :<=>) && Primitive.extreme_of_fixnums(array, direction)
  best || Primitive.extreme_element(array, direction)
end

def Primitive.array_extreme_by_block(array, direction)
  best = Primitive.array_at(array, 0)
  index = 1
  while index < Primitive.array_size(array)
    element = Primitive.array_at(array, index)
    best = element if Primitive.order_sign(yield(element, best), element, best) == direction
    index += 1
  end
  best
end

# Of each source, at least its first `size` elements.
def Primitive.arrays_to_zip(sources, size)
  Primitive.array_map(sources) do |source|
    Primitive.array_try_convert(source) || Primitive.take_to_zip(source, size)
  end
end

# An `each` that only method_missing provides is called without the block, and so gives no elements.
def Primitive.take_to_zip(source, size)
  return Primitive.take(source, size) if Primitive.has_method?(source, :each)
  Primitive.undefined?(Primitive.call_if_possible(source, :each)) ? Primitive.raise_no_each(source) : []
end

def Primitive.zipped_row(element, others, index)
  return [element, Primitive.array_at(others[0], index)] if Primitive.array_size(others) == 1
  row = Primitive.array_with_capacity(Primitive.array_size(others) + 1) << element
  row << Primitive.array_at(others[Primitive.array_size(row) - 1],
                            index) until Primitive.array_size(row) > Primitive.array_size(others)
  row
end

# array[(1..).step(2)]
def Primitive.array_slice_by_step(array, sequence)
  return array.at(sequence) unless Primitive.kind_of?(sequence, Enumerator::ArithmeticSequence)
  step = Primitive.to_long(sequence.step)
  first = sequence.begin
  last = sequence.end
  exclusive = sequence.exclude_end?
  if step < 0
    last = Primitive.to_long(last) + 1 if exclusive && last
    first, last, exclusive = last, first, false
  end
  size = Primitive.array_size(array)
  start = first ? Primitive.to_long(first) : 0
  start += size if start < 0
  stop = last ? Primitive.to_long(last) : -1
  stop += size if stop < 0
  stop += 1 unless exclusive && last
  if step.abs > 1 && (start < 0 || start > size || stop - start > size)
    Primitive.raise(RangeError, "#{Primitive.inspect(sequence)} out of range")
  end
  return nil if start < 0 || start > size
  Primitive.raise(ArgumentError, "slice step cannot be zero") if step == 0
  stop = size if stop > size
  result = Primitive.array_with_capacity(stop > start ? ((stop - start - 1) / step.abs) + 1 : 0)
  index = step > 0 ? start : stop - 1
  while index >= start && index < stop
    result << Primitive.array_at(array, index)
    index += step
  end
  result
end
