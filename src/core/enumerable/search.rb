# Finding, testing and counting elements.
module Enumerable
  def first(count = Primitive.undefined)
    return Primitive.take(self, Primitive.to_long(count)) unless Primitive.undefined?(count)
    found = nil
    Primitive.each_element(self) { |element| break found = element }
    found
  end

  def find(if_none = Primitive.undefined, &)
    return Primitive.enumerator(self, Primitive.called_name, *Primitive.given(if_none)) unless defined?(yield)
    if Primitive.plain_hash?(self) && Primitive.spreads_pair?(false, &)
      Primitive.hash_each(self) { |key, value| return [key, value] if yield key, value }
    elsif Primitive.lambda_given?(&) && Primitive.plain_hash?(self)
      Primitive.each_element(self) { |pair| return pair if Primitive.yield_spread(pair, &) }
    else
      Primitive.each_yield(self) do |element, values|
        return element if values ? Primitive.yield_packed(element, values, &) : yield(element)
      end
    end
    Primitive.call_if_given(if_none)
  end

  def find_index(target = Primitive.undefined)
    by_block = Primitive.undefined?(target)
    return Primitive.enumerator(self, :find_index) if by_block && !defined?(yield)
    Primitive.warn_unused_block if !by_block && defined?(yield)
    index = 0
    Primitive.each_yield(self) do |element, values|
      return index if by_block ? (values ? yield(*values) : yield(element)) : Primitive.equal?(element, target)
      index += 1
    end
    nil
  end

  def include?(target)
    Primitive.each_element(self) { |element| return true if Primitive.equal?(element, target) }
    false
  end

  def count(target = Primitive.undefined)
    count = 0
    if !Primitive.undefined?(target)
      Primitive.warn_unused_block if defined?(yield)
      Primitive.each_element(self) { |element| count += 1 if Primitive.equal?(element, target) }
    elsif defined?(yield)
      Primitive.each_yield(self) { |element, values| count += 1 if values ? yield(*values) : yield(element) }
    else
      Primitive.each_element(self) { count += 1 }
    end
    count
  end

  def any?(pattern = Primitive.undefined, &) = Primitive.count_matches(self, pattern, true, 1, &) > 0
  def all?(pattern = Primitive.undefined, &) = Primitive.count_matches(self, pattern, false, 1, &) == 0
  def none?(pattern = Primitive.undefined, &) = Primitive.count_matches(self, pattern, true, 1, &) == 0
  def one?(pattern = Primitive.undefined, &) = Primitive.count_matches(self, pattern, true, 2, &) == 1

  alias detect find
  alias member? include?
end

def Primitive.call_if_given(fallback) = Primitive.undefined?(fallback) ? nil : fallback&.call

# For how many elements the pattern, the block or else the element itself gives `wanted`. It stops at `enough`.
def Primitive.count_matches(source, pattern, wanted, enough)
  Primitive.warn_unused_block if defined?(yield) && !Primitive.undefined?(pattern)
  count = 0
  Primitive.each_yield(source) do |outcome, values|
    if !Primitive.undefined?(pattern)
      outcome = pattern === outcome
    elsif defined?(yield)
      outcome = values ? yield(*values) : yield(outcome)
    end
    break if Primitive.same?(outcome ? true : false, wanted) && (count += 1) == enough
  end
  count
end
