# Keeping some of an Array's elements.
class Array
  def select(&)
    defined?(yield) ? Primitive.array_filter(self, true, &) : Primitive.counted_enumerator(self, Primitive.called_name)
  end

  def reject(&) = defined?(yield) ? Primitive.array_filter(self, false, &) : Primitive.counted_enumerator(self, :reject)

  def select!(&)
    return Primitive.counted_enumerator(self, Primitive.called_name) unless defined?(yield)
    Primitive.array_filter_in_place(self, true, &)
  end

  def reject!(&)
    defined?(yield) ? Primitive.array_filter_in_place(self, false, &) : Primitive.counted_enumerator(self, :reject!)
  end

  def keep_if(&)
    return Primitive.counted_enumerator(self, :keep_if) unless defined?(yield)
    Primitive.array_filter_in_place(self, true, &) || self
  end

  def delete_if(&)
    return Primitive.counted_enumerator(self, :delete_if) unless defined?(yield)
    Primitive.array_filter_in_place(self, false, &) || self
  end

  def uniq(&) = defined?(yield) ? Primitive.array_uniq_by(self, &) : Primitive.array_uniq(self)

  def uniq!(&)
    return Primitive.array_uniq_in_place(self) unless defined?(yield)
    Primitive.check_mutable(self)
    distinct = Primitive.array_uniq_by(self, &)
    Primitive.array_size(distinct) == Primitive.array_size(self) ? nil : Primitive.array_replace(self, distinct)
  end

  alias filter select
  alias filter! select!
end

def Primitive.array_filter(array, wanted)
  result = []
  index = 0
  while index < Primitive.array_size(array)
    element = Primitive.array_at(array, index)
    if yield element
      result << element if wanted
    else
      result << element unless wanted
    end
    index += 1
  end
  result
end

# The Array, or nil if it lost nothing. What the block has refused goes even if it then raises.
def Primitive.array_filter_in_place(array, wanted)
  Primitive.check_mutable(array)
  kept = index = 0
  begin
    while index < Primitive.array_size(array)
      element = Primitive.array_at(array, index)
      if Primitive.same?(yield(element) ? true : false, wanted)
        Primitive.array_store(array, kept, element) if kept != index
        kept += 1
      end
      index += 1
    end
  ensure
    Primitive.array_remove(array, kept, index) if kept != index
  end
  kept == index ? nil : array
end

def Primitive.array_uniq_by(array)
  return Primitive.array_copy(array) if Primitive.array_size(array) < 2
  seen = {}
  Primitive.array_filter(array, true) { |element| Primitive.hash_add(seen, yield(element), nil) }
end
