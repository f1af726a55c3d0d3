# The loops that Enumerable is written with. `each` may yield any number of values at a time; together they are one
# element: nil for none, and an Array for several. What `each` gets back matters when it is that of `array.delete_if`,
# for one. It gets nil, except from the loops that are "answering".

def Primitive.each_element(source, &)
  return Primitive.array_each(source, &) if Primitive.plain_array?(source)
  Primitive.plain_source?(source) ? source.each(&) : Primitive.each_unanswered(source, &)
end

def Primitive.each_unanswered(source)
  Primitive.call_method(source, :each, nil, nil) do |*values|
    yield Primitive.pack_values(values)
    nil
  end
end

def Primitive.each_answering(source, &)
  return Primitive.array_each(source, &) if Primitive.plain_array?(source)
  Primitive.yield_count(source) == 1 ? source.each(&) : Primitive.each_packed(source, &)
end

def Primitive.each_packed(source)
  Primitive.call_method(source, :each, nil, nil) { |*values| yield Primitive.pack_values(values) }
end

# `arguments` come from a ruby2_keywords method.
def Primitive.each_answering_with(source, arguments, &)
  return Primitive.each_answering(source, &) if Primitive.array_size(arguments) == 0
  source.__send__(:each, *arguments) { |*values| yield Primitive.pack_values(values) }
end

# Yields each element and, unless it came as one value, the values. This is for a block that must get them spread out.
def Primitive.each_yield(source, &)
  case (kind = Primitive.source_kind(source))
  when :array then Primitive.each_yield_of_array(source, &)
  when :hash then Primitive.each_yield_of_hash(source, &)
  when :set then Primitive.each_yield_of_keys(Primitive.get_ivar(source, :table), &)
  when :singles then Primitive.each_yield_singly(source, &)
  when :twos then Primitive.each_yield_in_twos(source, &)
  when nil then Primitive.each_yield_packed(source, &)
  else Primitive.each_yield_of_count(Primitive.counting_start(source), kind, &)
  end
end

# The commonest sources are walked here, which spares a block between `each` and the one that is given.
def Primitive.each_yield_of_array(array)
  index = -1
  yield Primitive.array_at(array, index), nil while (index += 1) < Primitive.array_size(array)
end

def Primitive.each_yield_of_count(number, limit)
  number -= 1
  yield number, nil while (number += 1) < limit
end

def Primitive.each_yield_of_hash(hash) = Primitive.hash_each(hash) { |key, value| yield [key, value], nil }

def Primitive.each_yield_of_keys(hash)
  Primitive.hash_each_position(hash) { |position| yield Primitive.hash_key_at(hash, position), nil }
end

def Primitive.each_yield_singly(source)
  source.each do |element|
    yield element, nil
    nil
  end
end

def Primitive.each_yield_in_twos(source)
  source.each do |first, second|
    values = [first, second]
    yield values, values
    nil
  end
end

def Primitive.each_yield_packed(source)
  Primitive.call_method(source, :each, nil, nil) do |*values|
    count = Primitive.array_size(values)
    count == 1 ? yield(Primitive.array_at(values, 0), nil) : yield(count == 0 ? nil : values, values)
    nil
  end
end

def Primitive.each_yield_with(source, arguments, &)
  return Primitive.each_yield(source, &) if Primitive.array_size(arguments) == 0
  source.__send__(:each, *arguments) do |*values|
    yield Primitive.pack_values(values), Primitive.array_size(values) == 1 ? nil : values
    nil
  end
end

def Primitive.pack_values(values) = Primitive.array_size(values) > 1 ? values : Primitive.array_at(values, 0)

# Yields as one element what each_yield gave: nothing for no values.
def Primitive.yield_packed(element, values, &)
  return yield if values && Primitive.array_size(values) == 0
  values && Primitive.lambda_given?(&) ? Primitive.yield_spread(values, &) : yield(element)
end

# A new Array.
def Primitive.elements(source)
  return Primitive.array_copy(source) if Primitive.plain_array?(source)
  return Primitive.hash_to_a(source) if Primitive.plain_hash?(source)
  limit = Primitive.counting_limit(source)
  return Primitive.count_up(Primitive.counting_start(source), limit) if limit
  result = []
  Primitive.each_element(source) { |element| result << element }
  result
end

def Primitive.count_up(number, limit)
  return [] if number >= limit
  Primitive.array_check_size(limit - number)
  result = Primitive.array_with_capacity(limit - number)
  while number < limit
    result << number
    number += 1
  end
  result
end

def Primitive.take(source, count)
  Primitive.raise(ArgumentError, "attempt to take negative size") if count < 0
  Primitive.raise(ArgumentError, "array size too big") if count >= 1 << 60
  result = []
  return result if count == 0
  Primitive.each_element(source) { |element| break if Primitive.array_size(result << element) >= count }
  result
end

def Primitive.check_each(source) = Primitive.responds_to?(source, :each) ? source : Primitive.raise_no_each(source)

def Primitive.raise_no_each(source)
  Primitive.raise(TypeError, "wrong argument type #{Primitive.class_of(source)} (must respond to :each)")
end

# nil if it has none.
def Primitive.size_of(source)
  size = Primitive.call_if_possible(source, :size)
  Primitive.undefined?(size) ? nil : size
end

def Primitive.warn_unused_block = Primitive.warn(:always, "given block not used")

# How a message names an object's type.
def Primitive.kind_name(object)
  named = Primitive.nil?(object) || Primitive.same?(object, true) || Primitive.same?(object, false)
  named ? Primitive.inspect(object) : Primitive.to_s(Primitive.class_of(object))
end
