# Folding the elements into one value.
module Enumerable
  def inject(total = Primitive.undefined, operator = Primitive.undefined, &)
    unless defined?(yield) && Primitive.undefined?(operator)
      Primitive.warn(:verbose, "given block not used") if defined?(yield)
      return Primitive.inject_operator(self, total, operator)
    end
    Primitive.inject_with(self, total, &)
  end

  def sum(total = 0)
    range = Primitive.kind_of?(self, Range) ? self : Primitive.try_range(self) unless defined?(yield)
    return total + Primitive.range_sum(range) if range && Primitive.integer?(total) && Primitive.integer_range?(range)
    running = Primitive.fixnum?(total) ? nil : Primitive.sum_start(total)
    Primitive.each_element(self) do |element|
      term = defined?(yield) ? yield(element) : element
      if running || !Primitive.fixnum?(term)
        running = Primitive.sum_add(running || Primitive.sum_start(total), term)
      else
        total += term
      end
    end
    running ? Primitive.sum_result(running) : total
  end

  alias reduce inject
end

def Primitive.inject_with(source, total, &)
  return Primitive.inject_array(source, total, &) if Primitive.plain_array?(source)
  limit = Primitive.counting_limit(source)
  return Primitive.inject_each(source, total, &) unless limit
  Primitive.inject_numbers(Primitive.counting_start(source), limit, total, &)
end

def Primitive.inject_array(array, total)
  index = Primitive.undefined?(total) ? 1 : 0
  total = Primitive.array_at(array, 0) if index == 1
  while index < Primitive.array_size(array)
    total = yield total, Primitive.array_at(array, index)
    index += 1
  end
  total
end

def Primitive.inject_numbers(number, limit, total)
  if Primitive.undefined?(total)
    total = number < limit ? number : nil
    number += 1
  end
  while number < limit
    total = yield total, number
    number += 1
  end
  total
end

def Primitive.inject_each(source, total)
  Primitive.each_element(source) { |element| total = Primitive.undefined?(total) ? element : yield(total, element) }
  Primitive.undefined?(total) ? nil : total
end

def Primitive.inject_operator(source, initial, operator)
  Primitive.raise(ArgumentError, "wrong number of arguments (given 0, expected 1..2)") if Primitive.undefined?(initial)
  if Primitive.undefined?(operator)
    operator = initial
    initial = Primitive.undefined
  end
  name = Primitive.to_symbol(operator)
  adds = Primitive.same?(name, :+) && Primitive.core_method?(0, :+) && Primitive.responds_to?(0, :+)
  Primitive.inject_with(source, initial) do |total, element|
    adds && Primitive.fixnum?(total) ? total + element : Primitive.call_public(total, name, element)
  end
end
