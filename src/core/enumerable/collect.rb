# Gathering the elements, or what a block makes of them, into an Array or a Hash.
module Enumerable
  def map(&)
    return Primitive.sized_enumerator(self, Primitive.called_name) unless defined?(yield)
    limit = Primitive.counting_limit(self)
    return Primitive.map_each(self, &) unless limit
    number = Primitive.counting_start(self)
    result = Primitive.array_with_capacity(limit - number)
    while number < limit
      result << yield(number)
      number += 1
    end
    result
  end

  def flat_map
    return Primitive.sized_enumerator(self, Primitive.called_name) unless defined?(yield)
    result = []
    Primitive.each_yield(self) do |element, values|
      mapped = values ? yield(*values) : yield(element)
      nested = Primitive.array_try_convert(mapped)
      nested ? Primitive.array_concat(result, nested) : result << mapped
    end
    result
  end

  def filter_map
    return Primitive.sized_enumerator(self, :filter_map) unless defined?(yield)
    result = []
    Primitive.each_yield(self) do |element, values|
      mapped = values ? yield(*values) : yield(element)
      result << mapped if mapped
    end
    result
  end

  def to_a(*arguments)
    return Primitive.elements(self) if Primitive.array_size(arguments) == 0
    result = []
    Primitive.each_yield_with(self, arguments) { |element, _| result << element }
    result
  end

  def to_h(*arguments)
    result = {}
    Primitive.each_yield_with(self, arguments) do |element, values|
      element = values ? yield(*values) : yield(element) if defined?(yield)
      Primitive.hash_store_pair(result, element)
    end
    result
  end

  def select(&)
    return Primitive.sized_enumerator(self, Primitive.called_name) unless defined?(yield)
    result = []
    Primitive.each_yield(self) do |element, values|
      result << element if values ? Primitive.yield_packed(element, values, &) : yield(element)
    end
    result
  end

  def reject(&)
    return Primitive.sized_enumerator(self, :reject) unless defined?(yield)
    result = []
    Primitive.each_yield(self) do |element, values|
      result << element unless values ? Primitive.yield_packed(element, values, &) : yield(element)
    end
    result
  end

  def compact
    result = []
    Primitive.each_element(self) { |element| result << element unless Primitive.nil?(element) }
    result
  end

  def grep(pattern, &) = Primitive.grep(self, pattern, true, &)
  def grep_v(pattern, &) = Primitive.grep(self, pattern, false, &)

  def partition(&)
    return Primitive.sized_enumerator(self, :partition) unless defined?(yield)
    chosen = []
    others = []
    Primitive.each_yield(self) do |element, values|
      ((values ? Primitive.yield_packed(element, values, &) : yield(element)) ? chosen : others) << element
    end
    [chosen, others]
  end

  def group_by(&)
    return Primitive.sized_enumerator(self, :group_by) unless defined?(yield)
    groups = {}
    Primitive.each_yield(self) do |element, values|
      key = values ? Primitive.yield_packed(element, values, &) : yield(element)
      group = Primitive.hash_find(groups, key)
      Primitive.undefined?(group) ? Primitive.hash_store(groups, key, [element]) : group << element
    end
    groups
  end

  def tally(counts = Primitive.undefined)
    counts = Primitive.undefined?(counts) ? {} : Primitive.to_hash(counts)
    Primitive.check_mutable(counts)
    Primitive.each_element(self) do |element|
      next if Primitive.hash_increment(counts, element)
      count = Primitive.hash_find(counts, element)
      unless Primitive.kind_of?(count, Integer)
        Primitive.raise(TypeError, "wrong argument type #{Primitive.kind_name(count)} (expected Integer)")
      end
      Primitive.hash_store(counts, element, count + 1)
    end
    counts
  end

  def uniq
    seen = {}
    result = []
    Primitive.each_yield(self) do |element, values|
      key = element
      key = values ? yield(*values) : yield(element) if defined?(yield)
      result << element if Primitive.hash_add(seen, key, nil)
    end
    result
  end

  def take(count) = Primitive.take(self, Primitive.to_long(count))

  def take_while
    return Primitive.enumerator(self, :take_while) unless defined?(yield)
    result = []
    Primitive.each_yield(self) do |element, values|
      break unless values ? yield(*values) : yield(element)
      result << element
    end
    result
  end

  def drop(count)
    count = Primitive.to_long(count)
    Primitive.raise(ArgumentError, "attempt to drop negative size") if count < 0
    result = []
    Primitive.each_element(self) { |element| count > 0 ? count -= 1 : result << element }
    result
  end

  def drop_while(&)
    return Primitive.enumerator(self, :drop_while) unless defined?(yield)
    result = []
    dropping = true
    Primitive.each_yield(self) do |element, values|
      dropping &&= values ? Primitive.yield_packed(element, values, &) : yield(element)
      result << element unless dropping
    end
    result
  end

  ruby2_keywords :to_a
  alias collect map
  alias collect_concat flat_map
  alias entries to_a
  alias filter select
  alias find_all select
end

def Primitive.map_each(source, &)
  return Primitive.map_pairs(source, &) if Primitive.plain_hash?(source) && Primitive.spreads_pair?(true, &)
  count = Primitive.yield_count(source)
  return Primitive.map_relayed(source, &) if count == 0 || Primitive.lambda_given?(&) && Primitive.block_arity(&) > 1
  result = []
  if count == 2
    source.each do |first, second|
      result << yield(first, second)
      nil
    end
  else
    Primitive.each_element(source) { |element| result << yield(element) }
  end
  result
end

# `each` may go by the arity of its block, as Hash's does, so it gets one with that of the given block.
def Primitive.map_relayed(source, &)
  result = []
  case Primitive.plain_parameter_count(&)
  when 1
    Primitive.call_method(source, :each, nil, nil) { |element| result << yield(element) and nil }
  when 2
    Primitive.call_method(source, :each, nil, nil) { |first, second| result << yield(first, second) and nil }
  else
    relay = proc { |*values| result << yield(*values) and nil }
    Primitive.set_ivar(relay, :arity, Primitive.block_arity(&))
    Primitive.call_method(source, :each, nil, nil, &relay)
  end
  result
end

def Primitive.map_pairs(hash)
  result = Primitive.array_with_capacity(Primitive.hash_size(hash))
  Primitive.hash_each(hash) { |key, value| result << yield(key, value) }
  result
end

# Without a block, nothing can see a match, so $~ stays as it was.
def Primitive.grep(source, pattern, wanted, &)
  result = []
  if defined?(yield)
    scope = Primitive.scope_for_matches
    Primitive.each_yield(source) do |element, values|
      matched = Primitive.case_match_in(scope, pattern, element)
      result << (values ? Primitive.yield_packed(element, values, &) : yield(element)) if matched ? wanted : !wanted
    end
  else
    quiet = Primitive.plain_regexp?(pattern)
    Primitive.each_element(source) do |element|
      matched = quiet ? Primitive.matches_quietly?(pattern, element) : pattern === element
      result << element if matched ? wanted : !wanted
    end
  end
  result
end

def Primitive.plain_regexp?(pattern)
  Primitive.same?(Primitive.class_of(pattern), Regexp) && Primitive.core_method?(pattern, :===)
end

def Primitive.matches_quietly?(regexp, element)
  text = Primitive.kind_of?(element, Symbol) ? element : Primitive.try_convert(element, String, :to_str)
  text && regexp.match?(text)
end
