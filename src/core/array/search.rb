# Finding and counting an Array's elements with a block or a pattern.
class Array
  def index(target = Primitive.undefined)
    unless Primitive.undefined?(target)
      Primitive.warn_unused_block if defined?(yield)
      return Primitive.array_index(self, target)
    end
    return Primitive.enumerator(self, Primitive.called_name) unless defined?(yield)
    index = 0
    while index < Primitive.array_size(self)
      return index if yield Primitive.array_at(self, index)
      index += 1
    end
    nil
  end

  def rindex(target = Primitive.undefined)
    unless Primitive.undefined?(target)
      Primitive.warn_unused_block if defined?(yield)
      return Primitive.array_rindex(self, target)
    end
    return Primitive.enumerator(self, :rindex) unless defined?(yield)
    index = Primitive.array_size(self)
    while (index -= 1) >= 0
      return index if yield Primitive.array_at(self, index)
      index = Primitive.array_size(self) if index > Primitive.array_size(self)
    end
    nil
  end

  def find(if_none = Primitive.undefined)
    return Primitive.enumerator(self, Primitive.called_name, *Primitive.given(if_none)) unless defined?(yield)
    index = 0
    while index < Primitive.array_size(self)
      element = Primitive.array_at(self, index)
      return element if yield element
      index += 1
    end
    Primitive.call_if_given(if_none)
  end

  def rfind(if_none = Primitive.undefined)
    return Primitive.enumerator(self, :rfind, *Primitive.given(if_none)) unless defined?(yield)
    index = Primitive.array_size(self)
    while (index -= 1) >= 0
      element = Primitive.array_at(self, index)
      return element if yield element
      index = Primitive.array_size(self) if index > Primitive.array_size(self)
    end
    Primitive.call_if_given(if_none)
  end

  def count(target = Primitive.undefined)
    unless Primitive.undefined?(target)
      Primitive.warn_unused_block if defined?(yield)
      return Primitive.array_count(self, target)
    end
    return Primitive.array_size(self) unless defined?(yield)
    count = index = 0
    while index < Primitive.array_size(self)
      count += 1 if yield Primitive.array_at(self, index)
      index += 1
    end
    count
  end

  def any?(pattern = Primitive.undefined, &) = Primitive.array_find_match(self, 0, pattern, true, &) >= 0
  def all?(pattern = Primitive.undefined, &) = Primitive.array_find_match(self, 0, pattern, false, &) < 0
  def none?(pattern = Primitive.undefined, &) = Primitive.array_find_match(self, 0, pattern, true, &) < 0

  def one?(pattern = Primitive.undefined, &)
    first = Primitive.array_find_match(self, 0, pattern, true, &)
    first >= 0 && Primitive.array_find_match(self, first + 1, pattern, true, &) < 0
  end

  def take_while(&)
    return Primitive.enumerator(self, :take_while) unless defined?(yield)
    count = Primitive.array_find_match(self, 0, Primitive.undefined, false, &)
    count < 0 ? Primitive.array_copy(self) : Primitive.array_slice(self, 0, count)
  end

  def drop_while(&)
    return Primitive.enumerator(self, :drop_while) unless defined?(yield)
    count = Primitive.array_find_match(self, 0, Primitive.undefined, false, &)
    count < 0 ? [] : Primitive.array_slice(self, count, Primitive.array_size(self))
  end

  def bsearch(&)
    return Primitive.enumerator(self, :bsearch) unless defined?(yield)
    index = Primitive.array_bsearch_index(self, &)
    index && Primitive.array_at(self, index)
  end

  def bsearch_index(&)
    defined?(yield) ? Primitive.array_bsearch_index(self, &) : Primitive.enumerator(self, :bsearch_index)
  end

  alias find_index index
  alias detect find
end

# The first index from this one at which the pattern, the block or else the element itself gives `wanted`, or -1.
def Primitive.array_find_match(array, index, pattern, wanted)
  Primitive.warn_unused_block if defined?(yield) && !Primitive.undefined?(pattern) && index == 0
  while index < Primitive.array_size(array)
    outcome = Primitive.array_at(array, index)
    if !Primitive.undefined?(pattern)
      outcome = pattern === outcome
    elsif defined?(yield)
      outcome = yield outcome
    end
    if outcome
      return index if wanted
    else
      return index unless wanted
    end
    index += 1
  end
  -1
end

def Primitive.array_bsearch_index(array)
  low = 0
  high = Primitive.array_size(array)
  found = nil
  while low < high
    middle = low + ((high - low) >> 1)
    verdict = yield Primitive.array_at(array, middle)
    found = middle if Primitive.same?(verdict, true)
    side = Primitive.bsearch_side(verdict)
    return middle if side == 0
    side < 0 ? high = middle : low = middle + 1
  end
  found
end

# Where a bsearch block says that the answer lies: below (or here, for true), exactly here, or above.
def Primitive.bsearch_side(verdict)
  return 1 unless verdict
  return -1 if Primitive.same?(verdict, true)
  return verdict if Primitive.fixnum?(verdict)
  return Primitive.order_of(verdict, 0) if Primitive.kind_of?(verdict, Numeric)
  Primitive.raise(TypeError,
                  "wrong argument type #{Primitive.kind_name(verdict)} (must be numeric, true, false or nil)")
end
