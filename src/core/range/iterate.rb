# A Range's elements: visiting, listing and counting them.
class Range
  def each(&)
    number = @begin
    last = @end
    unless Primitive.fixnum?(number) && Primitive.fixnum?(last) && defined?(yield)
      return Primitive.range_each(self, number, last, @exclude_end, &)
    end
    last -= 1 if @exclude_end
    while number <= last
      yield number
      number += 1
    end
    self
  end

  def reverse_each
    return Primitive.reverse_range_enumerator(self) unless defined?(yield)
    Primitive.raise_not_iterable(@end) if Primitive.nil?(@end)
    first = @begin
    return super unless Primitive.integer?(@end) && (Primitive.nil?(first) || Primitive.integer?(first))
    number = @exclude_end ? @end - 1 : @end
    while Primitive.nil?(first) || number >= first
      yield number
      number -= 1
    end
    self
  end

  def step(step = Primitive.undefined, &)
    number = @begin
    last = @end
    counts = Primitive.fixnum?(number) && Primitive.fixnum?(last) && Primitive.fixnum?(step) && step > 0
    return Primitive.range_step(self, :step, step, &) unless counts && defined?(yield)
    last -= 1 if @exclude_end
    while number <= last
      yield number
      number += step
    end
    self
  end

  def %(step, &) = Primitive.range_step(self, :%, step, &)

  def size = Primitive.range_size(self)

  def count(target = Primitive.undefined)
    return super if defined?(yield) || !Primitive.undefined?(target)
    return Float::INFINITY if Primitive.nil?(@begin) || Primitive.nil?(@end)
    Primitive.integer_range?(self) ? Primitive.integer_count(@begin, @end, @exclude_end) : super
  end

  def first(count = Primitive.undefined)
    Primitive.raise(RangeError, "cannot get the first element of beginless range") if Primitive.nil?(@begin)
    Primitive.undefined?(count) ? @begin : Primitive.take_from_range(self, count)
  end

  def last(count = Primitive.undefined)
    Primitive.raise(RangeError, "cannot get the last element of endless range") if Primitive.nil?(@end)
    return @end if Primitive.undefined?(count)
    counts = Primitive.nil?(@begin) ? Primitive.integer?(@end) : Primitive.integer_range?(self)
    return __send__(:to_a).last(count) unless counts && Primitive.core_method?(self, :each)
    count = Primitive.to_long(count)
    Primitive.raise(ArgumentError, "negative array size") if count < 0
    limit = @exclude_end ? @end : @end + 1
    Primitive.count_up(@begin && limit - count < @begin ? @begin : limit - count, limit)
  end

  def to_a
    Primitive.raise(RangeError, "cannot convert endless range to an array") if Primitive.nil?(@end)
    Primitive.elements(self)
  end

  def to_set(...)
    Primitive.raise(RangeError, "cannot convert endless range to a set") if Primitive.nil?(@end)
    super
  end

  alias entries to_a
end

def Primitive.raise_not_iterable(value)
  Primitive.raise(TypeError, "can't iterate from #{Primitive.module_name(Primitive.class_of(value))}")
end

def Primitive.range_size(range)
  first = Primitive.get_ivar(range, :begin)
  if Primitive.integer?(first)
    last = Primitive.get_ivar(range, :end)
    exclusive = Primitive.get_ivar(range, :exclude_end)
    return Primitive.integer_count(first, last, exclusive) if Primitive.integer?(last)
    return Float::INFINITY if Primitive.nil?(last)
    return Primitive.step_size(first, last, 1, exclusive) if Primitive.kind_of?(last, Numeric)
  end
  Primitive.raise_not_iterable(first) unless Primitive.responds_to?(first, :succ)
  nil
end

def Primitive.integer_range?(object)
  Primitive.kind_of?(object, Range) && Primitive.integer?(Primitive.get_ivar(object, :begin)) &&
    Primitive.integer?(Primitive.get_ivar(object, :end))
end

def Primitive.integer_count(first, last, exclusive) = first > last ? 0 : last - first + (exclusive ? 0 : 1)

def Primitive.range_sum(range)
  first, last, exclusive = Primitive.range_parts(range)
  count = Primitive.integer_count(first, last, exclusive)
  count * (first + first + count - 1) / 2
end

# The first that `each` or `reverse_each` gives.
def Primitive.take_from_range(range, count, backwards = false)
  count = Primitive.to_long(count)
  Primitive.raise(ArgumentError, "negative array size (or size too big)") if count < 0
  Primitive.array_check_size(count) if Primitive.nil?(Primitive.get_ivar(range, backwards ? :begin : :end))
  result = []
  Primitive.each_element(backwards ? Primitive.enumerator(range, :reverse_each) : range) do |element|
    break if count == 0 || Primitive.array_size(result << element) == count
  end
  result
end

def Primitive.reverse_range_enumerator(range)
  Primitive.enumerator(range, :reverse_each) do
    first, last, = Primitive.range_parts(range)
    Primitive.raise_not_iterable(last) if Primitive.nil?(last)
    if Primitive.nil?(first)
      Primitive.integer?(last) ? Float::INFINITY : Primitive.raise_not_iterable(last)
    else
      Primitive.raise_not_iterable(last) if Primitive.integer?(first) && !Primitive.kind_of?(last, Numeric)
      Primitive.raise_not_iterable(last) unless Primitive.responds_to?(first, :succ)
      Primitive.range_size(range)
    end
  end
end

def Primitive.range_each(range, value, last, exclusive, &)
  return Primitive.counted_enumerator(range, :each) unless defined?(yield)
  if Primitive.integer?(value) && (Primitive.nil?(last) || Primitive.integer?(last))
    while Primitive.nil?(last) || (exclusive ? value < last : value <= last)
      yield value
      value += 1
    end
  elsif Primitive.kind_of?(value, Symbol) && (Primitive.nil?(last) || Primitive.kind_of?(last, Symbol))
    Primitive.each_symbol(value, last, exclusive, &)
  elsif (string = Primitive.try_convert(value, String, :to_str))
    Primitive.each_successor(string.dup, nil, false, &) if Primitive.nil?(last)
    Primitive.string_upto(string, Primitive.to_str(last), exclusive, &)
  else
    Primitive.raise_not_iterable(value) unless Primitive.responds_to?(value, :succ)
    Primitive.each_successor(value, last, exclusive, &)
  end
  range
end

def Primitive.each_symbol(first, last, exclusive)
  Primitive.range_each(nil, first.name, last&.name, exclusive) { |name| yield name.to_sym }
end

def Primitive.each_successor(value, last, exclusive)
  while (order = Primitive.nil?(last) ? -1 : Primitive.range_order(value, last)) < 0
    yield value
    value = value.succ
  end
  yield value if order == 0 && !exclusive
end

def Primitive.range_step(range, name, step, &)
  first, last, exclusive = Primitive.range_parts(range)
  arguments = Primitive.undefined?(step) ? [] : [step]
  numeric = Primitive.kind_of?(Primitive.nil?(first) ? last : first, Numeric)
  textual = Primitive.kind_of?(first, String) || Primitive.kind_of?(first, Symbol)
  if Primitive.undefined?(step)
    step = numeric || textual ? 1 : Primitive.raise(ArgumentError, "step is required for non-numeric ranges")
  end
  numeric &&= Primitive.kind_of?(step, Numeric)
  Primitive.raise(ArgumentError, "step can't be 0") if numeric && first && Primitive.equal?(step, 0)
  unless defined?(yield)
    if numeric && (Primitive.nil?(last) || Primitive.kind_of?(last, Numeric))
      return Primitive.arithmetic_sequence(range, name, arguments, first, last, step, exclusive)
    end
    Primitive.raise(ArgumentError, "#step for non-numeric beginless ranges is meaningless") if Primitive.nil?(first)
    return Primitive.enumerator(range, name, *arguments)
  end
  Primitive.raise(ArgumentError, "#step iteration for beginless ranges is meaningless") if Primitive.nil?(first)
  if numeric && (Primitive.float?(first) || Primitive.float?(last) || Primitive.float?(step))
    Primitive.float_step(first, last, step, exclusive, &)
  elsif textual && Primitive.fixnum?(step)
    Primitive.each_nth(first, last, exclusive, step, &)
  else
    Primitive.each_sum(first, last, exclusive, step, numeric, &)
  end
  range
end

def Primitive.each_nth(first, last, exclusive, step)
  countdown = 1
  Primitive.range_each(nil, first, last, exclusive) do |value|
    next unless (countdown -= 1) == 0
    yield value
    countdown = step
  end
end

# Adds the step for as long as that leads towards the end.
def Primitive.each_sum(value, last, exclusive, step, numeric)
  direction = order = nil
  unless Primitive.nil?(last)
    descending = numeric && Primitive.range_order(step, 0) < 0
    direction = descending ? 1 : Primitive.range_order(value, last)
    return (yield value unless exclusive) if direction == 0
    return unless descending || direction == Primitive.range_order(value, value.__send__(:+, step))
  end
  while !direction || (order = Primitive.range_order(value, last)) == direction
    yield value
    value = numeric ? value + step : value.__send__(:+, step)
  end
  yield value if order == 0 && !exclusive
end
