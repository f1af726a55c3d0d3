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
    Primitive.each_answering(self) { |element| yield element, memo }
    memo
  end

  def each_entry(*arguments, &)
    return Primitive.sized_enumerator(self, :each_entry, *arguments) unless defined?(yield)
    Primitive.each_yield_with(self, arguments) { |element, values| Primitive.yield_packed(element, values, &) }
    self
  end

  def reverse_each(*arguments)
    return Primitive.sized_enumerator(self, :reverse_each, *arguments) unless defined?(yield)
    elements = []
    Primitive.each_yield_with(self, arguments) { |element, _| elements << element }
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
    Primitive.ask_size(self)
    slice = []
    Primitive.each_answering(self) do |element|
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
    Primitive.ask_size(self)
    window = []
    Primitive.each_answering(self) do |element|
      Primitive.array_shift(window) if Primitive.array_size(window) == count
      yield Primitive.array_copy(window) if Primitive.array_size(window << element) == count
    end
    self
  end

  def cycle(count = Primitive.undefined, &)
    return Primitive.cycle_enumerator(self, count) { Primitive.size_of(self) } unless defined?(yield)
    count = Primitive.cycle_count(count)
    return nil if count && count <= 0
    yields = []
    Primitive.each_yield(self) do |element, values|
      yields << element << values
      Primitive.yield_packed(element, values, &)
    end
    while Primitive.array_size(yields) > 0 && (!count || (count -= 1) > 0)
      index = -2
      Primitive.yield_packed(yields[index], yields[index + 1], &) while (index += 2) < Primitive.array_size(yields)
    end
    nil
  end

  def zip(*others, &)
    arrays = Primitive.array_map(others) { |other| Primitive.array_try_convert(other) || break }
    streams = arrays ? nil : Primitive.streams_to_zip(others)
    result = defined?(yield) ? nil : []
    index = -1
    Primitive.each_element(self) do |element|
      row = arrays ? Primitive.zipped_row(element, arrays, index += 1) : Primitive.streamed_row(element, streams)
      next result << row if result
      Primitive.array_size(row) == 1 ? yield(element) : Primitive.yield_spread(row, &)
    end
    result
  end

  def chain(*others) = Primitive.chain_of([self, *others])

  ruby2_keywords :reverse_each
end

def Primitive.each_with_index(source, arguments)
  return Primitive.sized_enumerator(source, :each_with_index, *arguments) unless defined?(yield)
  index = -1
  Primitive.each_answering_with(source, arguments) { |element| yield element, index += 1 }
  source
end

# CRuby does, to make no larger an Array than it needs, and a program's own `size` can tell.
def Primitive.ask_size(source) = Primitive.same?(Primitive.class_of(source), Array) || Primitive.size_of(source)

# nil for no end.
def Primitive.cycle_count(count) = Primitive.undefined?(count) || Primitive.nil?(count) ? nil : Primitive.to_long(count)

# The block gives the size of one round.
def Primitive.cycle_enumerator(source, count)
  Primitive.enumerator(source, :cycle, *Primitive.given(count)) do
    times = Primitive.cycle_count(count)
    size = yield
    next size if Primitive.nil?(size) || size == 0
    next Float::INFINITY unless times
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
      row << streams[index]&.__send__(:next)
    rescue StopIteration
      row << (streams[index] = nil)
    end
  end
  row
end
