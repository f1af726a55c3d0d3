# The loops that Enumerable is written with. `each` may yield any number of values at a time; together they are one
# element: nil for none, and an Array for several.

def Primitive.each_element(source, &)
  return Primitive.array_each(source, &) if Primitive.plain_array?(source)
  Primitive.yield_count(source) == 1 ? source.each(&) : Primitive.each_packed(source, nil, nil, &)
end

def Primitive.each_packed(source, arguments, keywords)
  Primitive.call_method(source, :each, arguments, keywords) { |*values| yield Primitive.pack_values(values) }
end

def Primitive.each_element_with(source, arguments, &)
  return Primitive.each_element(source, &) if Primitive.array_size(arguments) == 0
  Primitive.each_forwarding(source, arguments, &)
end

# `arguments` come from a ruby2_keywords method.
def Primitive.each_forwarding(source, arguments)
  source.__send__(:each, *arguments) { |*values| yield Primitive.pack_values(values) }
end

# Yields each element and, unless it came as one value, the values. This is for a block that must get them spread out.
def Primitive.each_yield(source)
  return source.each { |element| yield element, nil } if Primitive.yield_count(source) == 1
  Primitive.call_method(source, :each, nil, nil) do |*values|
    yield Primitive.pack_values(values), Primitive.array_size(values) == 1 ? nil : values
  end
end

def Primitive.pack_values(values) = Primitive.array_size(values) > 1 ? values : Primitive.array_at(values, 0)

# Calls the method of Enumerable again, for a lambda that wants_spreading?.
def Primitive.spread(source, name, *)
  Enumerable.instance_method(name).bind_call(source, *) do |element|
    Primitive.kind_of?(element, Array) ? yield(*element) : yield(element)
  end
end

# A new Array.
def Primitive.elements(source)
  return Primitive.array_copy(source) if Primitive.plain_array?(source)
  return Primitive.hash_to_a(source) if Primitive.plain_hash?(source)
  limit = Primitive.counting_limit(source)
  return Primitive.count_up(Primitive.counting_start(source), limit) if limit
  result = []
  Primitive.each_element(source) do |element|
    result << element
    nil
  end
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
  result = []
  return result if count == 0
  Primitive.each_element(source) { |element| break if Primitive.array_size(result << element) >= count }
  result
end

def Primitive.check_each(source)
  return source if Primitive.responds_to?(source, :each)
  Primitive.raise(TypeError, "wrong argument type #{Primitive.class_of(source)} (must respond to :each)")
end

# nil if it has none.
def Primitive.size_of(source)
  return Primitive.array_size(source) if Primitive.kind_of?(source, Array)
  size = Primitive.call_if_possible(source, :size)
  Primitive.undefined?(size) ? nil : size
end

def Primitive.warn_unused_block = Primitive.warn(:always, "given block not used")

# How a message names an object's type.
def Primitive.kind_name(object)
  named = Primitive.nil?(object) || Primitive.same?(object, true) || Primitive.same?(object, false)
  named ? Primitive.inspect(object) : Primitive.module_name(Primitive.class_of(object))
end
