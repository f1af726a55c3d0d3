# The `count` least or greatest elements, in no more memory than four times the answer. Candidates pile up, and are then
# thinned by quickselect. Equal elements are chosen and ordered as in CRuby, since programs print them.

def Primitive.extremes(source, count, direction, &comparison)
  Primitive.extremes_by(source, count, direction, comparison, Primitive.kind_of?(source, Array)) { |element| element }
end

def Primitive.extremes_by(source, count, direction, comparison, is_stored = false, &)
  count = Primitive.to_long(count)
  Primitive.raise(ArgumentError, "negative size (#{count})") if count < 0
  return [] if count == 0
  keys = []
  elements = []
  limit = Primitive.undefined
  Primitive.each_candidate(source, is_stored) do |element, values|
    key = values ? Primitive.yield_packed(element, values, &) : yield(element)
    next unless Primitive.undefined?(limit) || Primitive.order_with(key, limit, comparison) == direction
    elements << element
    next if Primitive.array_size(keys << key) < count * 4
    limit = Primitive.keep_extremes(keys, elements, count, direction, comparison)
  end
  Primitive.keep_extremes(keys, elements, count, direction, comparison) if Primitive.array_size(keys) > count
  sorted = Primitive.array_sort_stably_by(elements, keys, &comparison)
  direction > 0 ? Primitive.array_reverse(sorted) : sorted
end

# Array's own methods do not call `each`.
def Primitive.each_candidate(source, is_stored, &)
  is_stored ? Primitive.each_yield_of_array(source, &) : Primitive.each_yield(source, &)
end

def Primitive.order_with(left, right, comparison)
  return Primitive.order_by(left, right, &comparison) if comparison
  Primitive.fixnum?(left) && Primitive.fixnum?(right) ? left <=> right : Primitive.order_of(left, right)
end

# Returns a key that a later one must beat to matter.
def Primitive.keep_extremes(keys, elements, count, direction, comparison)
  first = 0
  last = Primitive.array_size(keys) - 1
  while true
    better_end, equal_end = Primitive.partition_candidates(keys, elements, first, last, direction, comparison)
    break if better_end <= count && count <= equal_end
    count < better_end ? last = better_end - 1 : first = equal_end
  end
  limit = keys[better_end]
  keys.pop(Primitive.array_size(keys) - count)
  elements.pop(Primitive.array_size(elements) - count)
  limit
end

# Arranges them as better than the middle one, equal to it and worse, and returns where the first two parts end.
def Primitive.partition_candidates(keys, elements, first, last, direction, comparison)
  Primitive.swap_candidates(keys, elements, (first + last) / 2, last)
  index = better_end = first
  equal_start = last
  while index < equal_start
    order = Primitive.order_with(keys[index], keys[last], comparison)
    next Primitive.swap_candidates(keys, elements, index, equal_start -= 1) if order == 0
    Primitive.swap_candidates(keys, elements, index, (better_end += 1) - 1) if order == direction
    index += 1
  end
  moved = 0
  while last - moved >= equal_start && last - moved > better_end + moved
    Primitive.swap_candidates(keys, elements, better_end + moved, last - moved)
    moved += 1
  end
  [better_end, better_end + (last + 1 - equal_start)]
end

def Primitive.swap_candidates(keys, elements, left, right)
  keys[left], keys[right] = keys[right], keys[left]
  elements[left], elements[right] = elements[right], elements[left]
  nil
end
