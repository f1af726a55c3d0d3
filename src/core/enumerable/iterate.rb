# Visiting the elements, alone or in groups.
module Enumerable
  def each_with_index(*arguments, &)
    unless defined?(yield) && Primitive.array_size(arguments) == 0 && Primitive.plain_array?(self)
      return Primitive.each_with_index(self, arguments, &)
    end
    index = 0
    while index < Primitive.array_size(self)
      yield Primitive.array_at(self, index), index
      index += 1
    end
    self
  end

  def each_with_object(memo)
    return Primitive.sized_enumerator(self, :each_with_object, memo) unless defined?(yield)
    Primitive.each_element(self) { |element| yield element, memo }
    memo
  end

  def each_entry(*arguments, &)
    return Primitive.sized_enumerator(self, :each_entry, *arguments) unless defined?(yield)
    return Primitive.spread(self, :each_entry, *arguments, &) if Primitive.wants_spreading?(self, &)
    Primitive.each_element_with(self, arguments) { |element| yield element }
    self
  end

  def reverse_each(*arguments)
    return Primitive.sized_enumerator(self, :reverse_each, *arguments) unless defined?(yield)
    elements = []
    Primitive.each_element_with(self, arguments) { |element| elements << element }
    index = Primitive.array_size(elements)
    yield elements[index] while (index -= 1) >= 0
    self
  end

  def each_slice(length)
    count = Primitive.to_long(length)
    Primitive.raise(ArgumentError, "invalid slice size") if count <= 0
    unless defined?(yield)
      return Primitive.enumerator(self, :each_slice, length) do
        size = Primitive.size_of(self)
        size == Float::INFINITY ? size : size && (size + count - 1).div(count)
      end
    end
    slice = []
    Primitive.each_element(self) do |element|
      next if Primitive.array_size(slice << element) < count
      full = slice
      slice = Primitive.array_with_capacity(count)
      yield full
    end
    yield slice if Primitive.array_size(slice) > 0
    self
  end

  def each_cons(length)
    count = Primitive.to_long(length)
    Primitive.raise(ArgumentError, "invalid size") if count <= 0
    unless defined?(yield)
      return Primitive.enumerator(self, :each_cons, length) do
        size = Primitive.size_of(self)
        size && (size < count ? 0 : size - count + 1)
      end
    end
    window = []
    Primitive.each_element(self) do |element|
      Primitive.array_shift(window) if Primitive.array_size(window) == count
      yield Primitive.array_copy(window) if Primitive.array_size(window << element) == count
    end
    self
  end

  def cycle(count = nil, &)
    return Primitive.cycle_enumerator(self, count) unless defined?(yield)
    return Primitive.spread(self, :cycle, count, &) if Primitive.wants_spreading?(self, &)
    return nil unless Primitive.nil?(count) || (count = Primitive.to_long(count)) > 0
    elements = []
    Primitive.each_element(self) do |element|
      elements << element
      yield element
    end
    Primitive.array_each(elements, &) while Primitive.array_size(elements) > 0 && (!count || (count -= 1) > 0)
    nil
  end

  def zip(*others, &)
    arrays = Primitive.array_map(others) { |other| Primitive.array_try_convert(other) || break }
    streams = arrays ? nil : Primitive.streams_to_zip(others)
    result = defined?(yield) ? nil : []
    spreads = defined?(yield) && (Primitive.array_size(others) == 0 || Primitive.spreads_pair?(true, &))
    index = -1
    Primitive.each_element(self) do |element|
      row = arrays ? Primitive.zipped_row(element, arrays, index += 1) : Primitive.streamed_row(element, streams)
      next result << row if result
      spreads ? yield(*row) : yield(row)
    end
    result
  end

  def chain(*others) = Primitive.chain_of([self, *others])

  ruby2_keywords :each_entry, :reverse_each
end

def Primitive.each_with_index(source, arguments)
  return Primitive.sized_enumerator(source, :each_with_index, *arguments) unless defined?(yield)
  index = -1
  Primitive.each_element_with(source, arguments) { |element| yield element, index += 1 }
  source
end

def Primitive.cycle_enumerator(source, count)
  Primitive.enumerator(source, :cycle, *(Primitive.nil?(count) ? [] : [count])) do
    size = Primitive.size_of(source)
    next size if Primitive.nil?(size) || size == 0
    next Float::INFINITY if Primitive.nil?(count)
    times = Primitive.to_long(count)
    times > 0 ? size * times : 0
  end
end

def Primitive.streams_to_zip(sources)
  Primitive.array_each(sources) { |source| Primitive.check_each(source) }
  Primitive.array_map(sources) { |source| source.to_enum(:each) }
end

def Primitive.streamed_row(element, streams)
  row = [element]
  index = -1
  while (index += 1) < Primitive.array_size(streams)
    begin
      row << streams[index]&.next
    rescue StopIteration
      row << (streams[index] = nil)
    end
  end
  row
end
